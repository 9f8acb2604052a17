"""Kinds of words that mark the stages of a story, so that a rare word can borrow the evidence of common ones."""

import re
from functools import lru_cache


def listed(words: str) -> list[str]:
    return words.split()


# A star stands for any letters, and a question mark for one. A word takes the first kind that it matches.
_KINDS = {
    "arrival": """admitted admission* present presented presents presenting presentation referred referral consulted
        hospitali?ed hospitali?ation brought arriv* visited attended came transferred readmitted emergency biba""",
    "discharge": "discharg* home disposition died death expired deceased autopsy funeral",
    "vitals": """temperature pulse pressure respirations respiratory rate saturation vital vitals mmhg hg bpm beats
        breaths afebrile bp hr spo2 bmi °""",
    "examination": """examination examinations exam auscultation palpation palpable inspection percussion tender*
        murmur* reflex* crackles rales sounds conscious alert oriented pallor pale pupils physical glasgow acuity
        fundus lymphadenopathy *megaly distended guarding""",
    "pathology": """histo* patholog* anatomo* immunohisto* immunostain* microscop* macroscop* specimen* stain* cells
        cytolog* cytoplasm nuclei mitotic mitoses margins sections stroma grossly cd?? cd?""",
    "imaging": """ct mri mr pet x-ray* *graphy *graphic *graph *graphs *gram *grams ultraso* scan* imaging image* echo
        doppler ecg ekg eeg tte tee radiolog* *intense *dense *echoic enhanc* *-weighted contrast""",
    "laboratory": """laborator* lab labs serum level levels count counts haemoglobin hemoglobin creatinine platelet*
        culture* serolog* antibod* antigen* assay* pcr urinalysis biolog* biochem* test tests testing dl mmol ml ng iu
        crp wbc leu?ocyt* sodium potassium glucose bilirubin work-up workup investigation* marker* titer* analysis
        sequencing mutation* positive negative""",
    "sampling": "biops* *scopy puncture aspirat* *centesis lavage catheteri?ation",
    "diagnosis": """diagnos* suspect* suspicion concluded impression considered presum* differential retained evoked
        thought attributed""",
    "decision": """decid* decision plan planned planning scheduled recommend* advised offered proposed consent* refus*
        declined indicated opted""",
    "operation": """surgery surgeries surgical* operat* *ectomy *otomy *ostomy *plasty *pexy resect* excis* underwent
        procedure incis* sutur* anastomos* graft* implant* transplant* anaesthesia anesthesia intraoperativ* repair*
        dissect* drain* stent* emboli?ation ablation removed removal inserted placed intubat* fixation intervention""",
    "recovery": "postop* post-op* uneventful* recover* extubat* weaned",
    "treatment": """treat* *therapy therapies started initiat* commenced begun prescrib* administ* received given dose
        doses mg daily intravenous* iv infus* transfus* antibiotic* *steroid* regimen cycle cycles *cillin *mycin *azole
        *floxacin *mab *nib *platin predniso* methylpred* cef* heparin insulin aspirin""",
    "stopping": "stop* discontinu* ceased withdr* taper* switched changed replaced completed completion resumed",
    "improvement": """improv* resol* subsid* disappear* regress* normali?* remission favourable favorable healed healing
        relief relieved evolution response respond* outcome asymptomatic""",
    "worsening": """worsen* deteriorat* recur* relaps* progress* persist* aggravat* complicat* failed develop*
        increas* became""",
    "follow-up": "follow-up followup followed visit review surveillance remain* currently repeat* control",
    "history": """history histories antecedent* known past previous previously prior pmh psh hx background comorbid*
        hypertension diabet* asthma childhood formerly usual healthy""",
    "habit": """smok* tobacco alcohol* drank drink* illicit allerg* medications denied denies lived lives worked works
        retired married occupation travel* never""",
    "family": """family familial mother father sister* brother* sibling* parents son daughter aunt uncle grand*
        children wife husband consanguin* relatives""",
    "symptom": """pain* complain* symptom* fever* cough* dyspn* vomit* nausea headache* swelling fatigue weakness onset
        diarrh* bleeding malaise experienc* suffer* noticed episode*""",
    "finding": "show* reveal* demonstrat* disclos* found confirm* identified detected objectified observed noted seen",
    "telling": "said says told reported recalled stated explained added according announced testified wrote admits",
    "sequence": """then later subsequent* thereafter afterward* eventually finally next soon again ultimately
        immediately shortly""",
    "cause": "therefore thus hence consequently accordingly so because due despite however",
    "addition": "also additionally moreover furthermore addition otherwise rest other there no",
}
KINDS = tuple(_KINDS)
_PATTERN = re.compile(
    "|".join(f"({'|'.join(listed(words.replace('*', '.*').replace('?', '.')))})" for words in _KINDS.values())
)


@lru_cache(maxsize=50_000)
def kind_of(term: str) -> str:
    """
    >>> kind_of("thyroidectomy"), kind_of("radiograph"), kind_of("table")
    ('operation', 'imaging', '')
    """
    match = _PATTERN.fullmatch(term) if len(term) < 40 else None
    return KINDS[match.lastindex - 1] if match and match.lastindex else ""
