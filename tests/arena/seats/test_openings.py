from helpers import observation

from agents.player import Player
from arena.referee.environment import DirectGame
from arena.referee.episode import Keyword, Reply
from arena.referee.playing import play_episode
from arena.seats.answerers import simulated
from arena.seats.in_process import OwnSeat
from arena.seats.openings import RememberingOpenings


class Counting:
    def __init__(self, seat):
        self.seat, self.moves = seat, 0

    def act(self, *arguments):
        self.moves += 1
        return self.seat.act(*arguments)


def replies(guesser, keyword):
    seats = [guesser, simulated("exact", keyword)]
    episode = play_episode(seats, Keyword(keyword), referee=DirectGame)
    return [turn.reply for turn in episode.turns if turn.seat == 0]


def test_games_are_the_same_and_their_shared_moves_are_made_once(settings):
    plain = OwnSeat(Player(settings))
    remembering = RememberingOpenings(counted := Counting(plain))
    keywords = ["hammer", "hammock", "tulip"]
    games = [replies(remembering, keyword) for keyword in keywords]
    assert games == [replies(plain, keyword) for keyword in keywords]
    assert counted.moves < sum(map(len, games)) - 10


def test_a_fallback_is_not_repeated():
    class Recovering:
        replies = iter([Reply("Is it big?", fallback="no memory"), Reply("Is it alive?")])

        def act(self, *arguments):
            return next(self.replies)

    seat = RememberingOpenings(Recovering())
    asked = [seat.act(observation("ask"), {}, 60).action for _ in range(3)]
    assert asked == ["Is it big?", "Is it alive?", "Is it alive?"]
