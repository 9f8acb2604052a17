"""The forms of a page, to send as a browser would."""

from dataclasses import dataclass
from urllib.parse import urljoin

from lxml import html


@dataclass
class Form:
    button: str
    action: str
    values: dict
    choices: dict
    page: str

    def send(self, client, **changes):
        return client.post(self.action, self.values | changes, headers={"Referer": f"http://testserver{self.page}"})


def forms_of(response):
    """The forms in the page's main part that change something."""
    page = response.request["PATH_INFO"]
    return [
        Form(
            form.xpath("normalize-space(.//button)"),
            urljoin(page, form.get("action") or ""),
            dict(form.form_values()),
            {select.name: select.value_options for select in form.xpath(".//select")},
            page,
        )
        for form in html.fromstring(response.text).xpath("//main//form[@method='post'][.//button[not(@disabled)]]")
    ]


def form_on(client, address, button):
    """The first form on a page whose button has this label."""
    return next(form for form in forms_of(client.get(address)) if form.button == button)


def buttons_on(client, address):
    return [form.button for form in forms_of(client.get(address))]
