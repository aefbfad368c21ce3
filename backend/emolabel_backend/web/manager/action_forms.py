"""A form for each change to a study."""

from typing import ClassVar

from wtforms import BooleanField, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired

from emolabel_backend.studies.orders import Order
from emolabel_backend.web.manager.forms import NUMERIC, OrderForm, TextsForm, lines_of


class ActionForm(OrderForm):
    """A change to a study that is under way."""

    title: ClassVar[str]
    summary: ClassVar[str]
    has_preview: ClassVar = True
    """False where the form itself says all that it will do."""

    def order(self) -> Order:
        return Order(call="create")


class AddTexts(TextsForm, ActionForm):
    title, summary = "Add texts", "Upload more rows, with the same columns. A text that is there already is left out."


class AddPeople(ActionForm):
    title, summary = "Add people", "Newcomers take over a share of the tasks that nobody has begun."
    annotators = TextAreaField(
        "Their e-mail addresses", [InputRequired("Name at least one person.")], description="One a line."
    )

    def order(self) -> Order:
        return Order(call="create", entries={"annotators": lines_of(self.annotators.data)})


class Replace(ActionForm):
    title, summary = "Replace someone", "Hand on a person's unfinished tasks. The answers that they gave are kept."
    leaving = SelectField("Who leaves")
    annotators = StringField(
        "Who takes their place", description="An e-mail address. Leave it empty to share the work among the others."
    )

    def order(self) -> Order:
        newcomers = lines_of(self.annotators.data)
        entries = {"annotators": newcomers} if newcomers else {}
        return Order(call="redeal", arguments={"leaving": [self.leaving.data]}, entries=entries)


class MoreLabels(ActionForm):
    title, summary = "Buy more labels", "Ask one more person where the answers so far are not enough."
    disputed = BooleanField("Disputed texts", default=True, description="Those whose consensus is weak.")
    short = BooleanField(
        "Texts short of a label", default=True, description="Through skips, wrong accounts or flagged work."
    )

    def order(self) -> Order:
        return Order(call="redeal", arguments={"disputed": self.disputed.data, "short": self.short.data})


class RaiseBudget(ActionForm):
    title, summary = MoreLabels.title, "Raise the budget. The new answers go where they are needed most."
    budget = StringField(
        "New budget",
        [InputRequired("Give a number of answers.")],
        description="All the answers that you can pay for, those given so far included.",
        render_kw=NUMERIC,
    )

    def order(self) -> Order:
        return Order(call="create", entries={"budget": self.budget.data})


class Adjudicate(ActionForm):
    title, summary = "Adjudicate", "Give the disputed texts, with their votes, to one person whose decision stands."
    fields_of_phrases: ClassVar = {"e-mail address": "adjudicator"}
    adjudicator = StringField(
        "Who decides", description="An e-mail address. By default the study's adjudicator, or the backend's account."
    )

    def order(self) -> Order:
        return Order(call="adjudicate", arguments={"adjudicator": (self.adjudicator.data or "").strip() or None})


class Places(ActionForm):
    title, summary = "Change the places", "Let more guests join, or fewer. Those who have joined keep their place."
    places = StringField("Places for guests", [InputRequired("Give a number.")], render_kw=NUMERIC)

    def order(self) -> Order:
        return Order(call="create", entries={"guests": {"places": self.places.data}})


class Revoke(ActionForm):
    title, summary, has_preview = "Revoke a link", "It stops working for good. The answers so far are kept.", False
    person = SelectField(
        "Whose link",
        description="The join link and an annotator's are replaced by new ones, and guests who have joined carry on. "
        "A guest whose own link is revoked is shut out, and their place and tasks go to others.",
    )

    def order(self) -> Order:
        return Order(call="revoke", arguments={"person": self.person.data})


class Repair(ActionForm):
    title, summary = "Repair", "Make again any project or task that the study lacks in Label Studio."


class Close(ActionForm):
    title, summary = "Close the study", "Withdraw every task that nobody has labelled. The answers are kept."

    def order(self) -> Order:
        return Order(call="close")
