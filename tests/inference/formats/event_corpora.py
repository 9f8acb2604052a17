"""One invented note, as each corpus of events would hold it, and a proposer whose segments are its lines."""

import base64

import numpy as np

from inference.proposing.proposer import Proposer

NOTE = "\nShe fell on 3 May 2014.\nShe had fainted in 2009.\nShe slept & then woke.\n"
WORDS = ("fell", "fainted", "slept", "woke", "3 May 2014", "2009")
SPANS = {word: (NOTE.index(word), NOTE.index(word) + len(word)) for word in WORDS}
DATES = {"3 May 2014": "2014-05-03", "2009": "2009"}


class ByLines(Proposer):
    """It holds every pair for unordered, so an edge comes from the file, or is needed to connect the graph."""

    def cut_offsets(self, text, candidates):
        return tuple(offset for offset in range(2, len(text)) if text[offset - 1] == "\n" and text[offset].strip())

    def cut_probabilities(self, text, candidates):
        return np.ones(len(candidates))

    def pair_probabilities(self, annotation):
        return np.tile([0.1, 0.1, 0.8], (len(annotation.segments), len(annotation.segments), 1))


def timeml(links):
    text = NOTE.replace("&", "&amp;")
    for number, word in enumerate(WORDS):
        tag, attributes = (
            ("TIMEX3", f'tid="t{number}" value="{DATES[word]}"') if word in DATES else ("EVENT", f'eid="e{number}"')
        )
        text = text.replace(f" {word}", f" <{tag} {attributes}>{word}</{tag}>", 1)

    def end(word, as_event, as_time):
        return f'{as_time}="t{WORDS.index(word)}"' if word in DATES else f'{as_event}="ei{WORDS.index(word)}"'

    tags = [f'<MAKEINSTANCE eiid="ei{number}" eventID="e{number}"/>' for number in range(4)] + [
        f'<TLINK relType="{type}" {end(source, "eventInstanceID", "timeID")} '
        f"{end(target, 'relatedToEventInstance', 'relatedToTime')}/>"
        for source, type, target in links
    ]
    created = '<TIMEX3 tid="t9" value="2014-05-06" functionInDocument="CREATION_TIME">Tuesday</TIMEX3>'
    return {"a.tml": f"<TimeML><DOCID>n1</DOCID><DCT>{created}</DCT><TEXT>{text}</TEXT>{''.join(tags)}</TimeML>"}


def i2b2(links):
    tags = [
        f'<{"TIMEX3" if word in DATES else "EVENT"} id="{word}" start="{start}" end="{end}" text="A & E" '
        f'val="{DATES.get(word, "")}"/>'
        for word, (start, end) in SPANS.items()
    ]
    tags += [f'<TLINK fromID="{source}" toID="{target}" type="{type}"/>' for source, type, target in links]
    tags += [
        f'<SECTIME id="S{day}" type="{type}" dvalue="2014-05-0{day}"/>'
        for type, day in (("ADMISSION", 3), ("DISCHARGE", 6))
    ]
    root = "ClinicalNarrativeTemporalAnnotation"
    return {"n1.xml": f"<{root}><TEXT><![CDATA[{NOTE}]]></TEXT><TAGS>{''.join(tags)}</TAGS></{root}>"}


def anafora(links):
    tags = [
        f"<entity><id>{word}</id><span>{start},{end}</span>"
        f"<type>{'TIMEX3' if word in DATES else 'EVENT'}</type></entity>"
        for word, (start, end) in SPANS.items()
    ]
    tags += [
        "<relation><type>TLINK</type><properties>"
        f"<Source>{source}</Source><Type>{type}</Type><Target>{target}</Target></properties></relation>"
        for source, type, target in links
    ]
    start, end = SPANS["3 May 2014"]
    tags.append(f"<entity><id>0</id><span>{start},{end}</span><type>DOCTIME</type></entity>")
    xml = f"<data><annotations>{''.join(tags)}</annotations></data>"
    return {"ID007_clinic_1.Temporal-Relation.gold.completed.xml": xml, "ID007_clinic_1": NOTE}


def xmi(links, lead=""):
    """`lead` goes ahead of the text."""
    shift, tags = len(lead.encode("utf-16-le")) // 2, []
    for word, (start, end) in SPANS.items():
        own = " ".join(f"l{number}" for number, link in enumerate(links) if link[0] == word)
        tags.append(
            f'<c:{"TIMEX3" if word in DATES else "EVENT"} xmi:id="{word}" begin="{start + shift}" end="{end + shift}" '
            f'value="{DATES.get(word, "")}" TLINK="{own}"/>'
        )
    tags += [f'<c:Link xmi:id="l{n}" role="{type}" target="{target}"/>' for n, (_, type, target) in enumerate(links)]
    text = (lead + NOTE).replace("&", "&amp;").replace("\n", "&#10;")
    tags += ['<c:METADATA docName="n1" docTime="2020-01-01"/>', f'<c:Sofa xmi:id="1" sofaString="{text}"/>']
    return {"a.xmi": f'<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:c="c">{"".join(tags)}</xmi:XMI>'}


def fhir(text="Fièvre.", charset="utf-8", **fields):
    attachment = {
        "contentType": f"text/plain; charset={charset}",
        "data": base64.b64encode(text.encode(charset)).decode(),
    }
    return {
        "resourceType": "DocumentReference",
        "id": "n1",
        "date": "2020-01-01T00:00:00Z",
        "subject": {"reference": "https://records.example/Patient/p7/_history/2"},
        "context": {"period": {"start": "2014-05-03T10:30:00-05:00"}},
        "content": [{"attachment": attachment}],
        **fields,
    }
