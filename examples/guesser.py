"""twentyq eval --model none --set guesser=examples/guesser.py"""

from twentyq.strategy import BeliefGuesser, Counsel, GuesserView, Move

FAVOURITES = ["Is it related to food or drink?", "Does it use electricity?", "Is it an animal?"]


class Guesser(BeliefGuesser):
    """The belief, but it asks one of our favourites whenever that is nearly as good."""

    def ask(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        usual = super().ask(view, counsel)
        unasked = [question for question in FAVOURITES if not view.has_asked(question)]
        for question in unasked:
            if self.value(view, question) > 0.9 * self.value(view, usual.text):
                return Move(question)
        return usual
