"""python examples/belief.py"""

from twentyq import api
from twentyq.strategy import BeliefGuesser, GuesserView, Round, load_knowledge

knowledge = load_knowledge()
guesser = BeliefGuesser(knowledge, api.settings(model="none", spelling="never"))
answers = {"Is it man-made?": False, "Is it an animal?": True, "Can it fly?": True}
view = GuesserView(tuple(Round(question, yes) for question, yes in answers.items()))

for word, chance in guesser.leaders(view, 5):
    print(f"{word}: {chance:.1%}")
for question in ("Is it a bird?", "Does it have wheels?"):
    print(f"{question} is worth {guesser.value(view, question):.2f} bits")
print(f"A heron is a bird: {knowledge.chances('heron')['Is it a bird?']:.1%}")
