from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from tests.annotator.route_rules import PAGES
from tests.scene import make_scene, routes

NOT_PAGES = {"health", "download", "model-download", "agreement-worst", "editor-finished", "editor-js", "editor-css"}
NOT_PAGES |= {"session", "oidc-start", "oidc-callback", "oidc-confirm", "site-access-log"}
SEEN_SIGNED_OUT = {"sign-in", "link"}
# Of axe's rules, only these look at colours.
COLOUR_RULES = {"runOnly": ["color-contrast", "link-in-text-block"]}
SERIOUS_FINDINGS = """async options => {
    const { violations } = await axe.run({ ...options, resultTypes: ["violations"], selectors: false });
    return violations
        .filter(violation => ["serious", "critical"].includes(violation.impact))
        .flatMap(violation => violation.nodes.map(node => `${violation.id}: ${node.html}`));
}"""

# A button that heads a spreadsheet's column scrolls with that column.
OFF_SCREEN = """() => [...document.querySelectorAll("main.page :is(button, .button)")]
    .filter(button => !button.closest("thead") && button.getBoundingClientRect().right > innerWidth)
    .map(button => `off a phone's screen: ${button.textContent}`)"""


def findings_on(page, address):
    page.emulate_media(color_scheme="light")
    page.goto(address)
    if page.locator("#editor").count():
        page.locator(".node").first.click()
    found = ["markup became an element"] * page.locator("[data-markup]").count()
    page.evaluate(Axe().axe_script)
    found += page.evaluate(SERIOUS_FINDINGS, {})
    page.set_viewport_size({"width": 390, "height": 720})
    found += page.evaluate(OFF_SCREEN)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(color_scheme="dark")
    return [f"{address} {finding}" for finding in found + page.evaluate(SERIOUS_FINDINGS, COLOUR_RULES)]


def test_every_page_is_accessible_in_light_and_dark_keeps_markup_as_text_and_changes_no_work(visit):
    scene = make_scene()
    before = scene.work()
    pages = [route for route in routes() if route.name in PAGES.keys() - NOT_PAGES and "GET" in PAGES[route.name][0]]
    addresses = [scene.address(route) for route in pages if route.name not in SEEN_SIGNED_OUT]
    addresses += [reverse("against-gold", args=[scene.project.annotations.get(kind="practice").pk])]
    addresses += [reverse("editor", args=[scene.gold.pk]), "/no-such-page/"]
    page = visit(scene.people["manager"], "/", reduced_motion="reduce")
    findings = [finding for address in addresses for finding in findings_on(page, address)]
    page.context.clear_cookies()
    findings += [
        each for route in pages if route.name in SEEN_SIGNED_OUT for each in findings_on(page, scene.address(route))
    ]
    assert not findings, "\n".join(findings)
    # The manager is the one adjudicating, and time in one's own editor does count.
    scene.project.annotations.filter(pk=scene.gold.pk).update(active_seconds=0)
    assert scene.work() == before
