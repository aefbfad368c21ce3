"""The form that takes the place of a study file."""

from typing import Any, ClassVar

from wtforms import (
    BooleanField,
    HiddenField,
    RadioField,
    SelectChoice,
    SelectField,
    SelectMultipleField,
    StringField,
    TextAreaField,
)
from wtforms.widgets import CheckboxInput

from emolabel_backend.studies.orders import Attachment
from emolabel_backend.web.manager.forms import NUMERIC, OrderForm, lines_of, upload_field
from emolabel_config.schemes import BUILT_IN_LABELS, DEFAULT_SCHEME

_OWN = "own"


def _card(value: str, title: str, meaning: str) -> SelectChoice:
    return SelectChoice(value, f"{title}|{meaning}")


class StudyForm(OrderForm):
    """A new study's settings."""

    fields_of_phrases: ClassVar = {
        **{f"{role}_column": f"{role}_column" for role in ("text", "id", "gold", "context")},
        "has no texts": "text_column",
    }

    kept_texts = HiddenField()
    text_column = SelectField("Text", description="What people label.")
    id_column = SelectField("Id", description="Names each text in your downloads.")
    gold_column = SelectField("Gold label", description="Labels that you trust. Nobody sees them.")
    context_column = SelectField("Context", description="Shown above the text.")

    name = StringField("Name", description="It starts the title of each project in Label Studio.")
    answer = RadioField(
        "Kind of answer",
        default="one",
        choices=[
            _card("one", "One label", "Pick the emotion that fits best. The quickest."),
            _card("several", "Several labels", "Tick any emotions, or none."),
            _card("intensities", "Intensities", "Rate each emotion from none to high."),
            _card("ratings", "Ratings", "Rate scales, such as valence and arousal."),
        ],
    )
    label_set = RadioField(
        "Labels",
        default=DEFAULT_SCHEME,
        choices=[
            _card("ekman", "Ekman", f"{', '.join(BUILT_IN_LABELS['ekman'])}"),
            _card("plutchik", "Plutchik", f"{', '.join(BUILT_IN_LABELS['plutchik'])}"),
            _card(
                "plutchik-wheel",
                "Plutchik's wheel",
                f"{len(BUILT_IN_LABELS['plutchik-wheel'])} labels, drawn as a wheel",
            ),
            _card(
                "goemotions", "GoEmotions", f"{len(BUILT_IN_LABELS['goemotions'])} labels, from admiration to surprise"
            ),
            _card(_OWN, "Your own", "Any labels, in any language"),
        ],
    )
    own_labels = TextAreaField(
        "Your labels", description="One a line. A description may follow a colon, as in “frustrated: kept waiting”."
    )
    scales = StringField("Scales", default="valence, arousal", description="From 1 to 9, or as in “valence:1-5”.")
    question = StringField("Question on the screen", description="Leave it empty for the standard one.")
    instructions = TextAreaField("Your instructions", description="Shown after the standard ones.")

    design = RadioField(
        "Design",
        default="overlap",
        choices=[
            _card("overlap", "Every text", "Each text goes to several people, with equal loads."),
            _card("adaptive", "On a budget", "Asks only where an answer is needed, until the budget is spent."),
            _card(
                "latin-square", "Compare screens", "A Latin square: everyone labels every text, a set on each screen."
            ),
            _card("seeds", "Make seeds", "Two experts label each text. What they agree on becomes a seed."),
        ],
    )
    labels_per_text = StringField("People for each text", description="By default three.", render_kw=NUMERIC)
    budget = StringField("Budget", description="How many answers you can pay for.", render_kw=NUMERIC)
    suggest = BooleanField(
        "Put the likeliest labels first", default=True, description="The model learns as people work."
    )
    setups = SelectMultipleField(
        "Screens to compare",
        default=("default", "pre-we", "no-pre"),
        choices=[
            _card("default", "Our shortlist", "From the default ranker."),
            _card("pre-we", "Lexicon shortlist", "From a lexicon and word vectors."),
            _card("no-pre", "No shortlist", "Every label, in a fixed order."),
        ],
        option_widget=CheckboxInput(),
    )

    annotators = TextAreaField("Annotators", description="Their e-mail addresses, one a line.")
    private_links = BooleanField(
        "Give them private links", description="They then need no Label Studio account, and see only their own tasks."
    )
    places = StringField(
        "Places for guests", description="Anyone with the join link can take one, with no account.", render_kw=NUMERIC
    )
    consent = TextAreaField("Consent text", description="Guests agree to it before they begin.")
    code = StringField("Completion code", description="Prolific gives you one. By default each guest gets their own.")
    redirect = StringField("Where guests go at the end", description="Such as Prolific's completion link.")

    seeds = upload_field("Seeds", "Texts whose label experts agreed on, in columns text and label.")
    kept_seeds = HiddenField()
    training_texts = upload_field(
        "Practice texts", "Columns text and label. By default they come from the gold labels."
    )
    kept_training_texts = HiddenField()
    training_rounds = StringField(
        "Rounds of practice", description="Three texts a label in each, before the work.", render_kw=NUMERIC
    )

    def field_of(self, key: str) -> str:
        scheme = "own_labels" if self.label_set.data == _OWN else "label_set"
        return {"scheme": scheme, "guests": "places", "setups": "design"}.get(key, key)

    def offer_columns(self, texts: Attachment) -> None:
        columns = [SelectChoice(column) for column in texts.sample[0]]
        self.text_column.choices = columns
        for field in (self.id_column, self.gold_column, self.context_column):
            field.choices = [SelectChoice("none", "None"), *columns]

    def entries(self, texts: Attachment) -> dict[str, Any]:
        """The study file's keys. Fields that the chosen design or kind of answer hides are left out."""
        design, is_rated = self.design.data, self.answer.data == "ratings"
        keys = ["name", "id_column", "gold_column", "answer", "question", "instructions", "design", "training_rounds"]
        keys += ["text_column"] * (self.text_column.data != texts.columns["found"])
        keys += ["context_column"] * (self.context_column.data != "none") + ["scales"] * is_rated
        keys += {"overlap": ["labels_per_text"], "adaptive": ["budget"], "latin-square": ["setups"]}.get(design, [])
        entries = self._filled(keys) | {"annotators": lines_of(self.annotators.data)}
        if not is_rated:
            entries["scheme"] = self._own_labels() if self.label_set.data == _OWN else self.label_set.data
        if design in ("overlap", "adaptive"):
            entries |= {} if self.suggest.data else {"setups": ["no-pre"]}
            guests = ["places", "consent", "code", "redirect"] if (self.places.data or "").strip(" 0") else []
            entries["guests"] = self._filled([*guests, "private_links"])
        return {key: value for key, value in entries.items() if value or key == "scheme"}

    def _filled(self, keys: list[str]) -> dict[str, Any]:
        values = {key: self[key].data for key in keys}
        typed = {key: each.replace("\r", "").strip() if isinstance(each, str) else each for key, each in values.items()}
        return {key: each for key, each in typed.items() if each}

    def _own_labels(self) -> list[str] | dict[str, str]:
        lines = lines_of(self.own_labels.data)
        if any(":" in line for line in lines):
            return {label.strip(): words.strip() for label, _, words in (line.partition(":") for line in lines)}
        return lines_of(",".join(lines).replace(",", "\n"))
