"""A room's yes-or-no vote."""

from .wire import Mode

POLL_S = 60
YES, NO = 1, 2


class Poll:
    def __init__(self, room, topic, action, is_start):
        self.room, self.topic, self.action, self.is_start = room, topic, action, is_start
        self.votes = {}
        players = len(room.playing())
        is_uneven = is_start and room.mode == Mode.TEAMS and players % 2 == 1
        self.votes_to_win = players // 2 + 1 + is_uneven

    def open(self, opener):
        self.room.poll = self
        self.room.send("BattlePoll", **self.view())
        self.room.server.later(POLL_S, self.close, None)
        self.vote(opener, YES)

    def options(self):
        votes = list(self.votes.values())
        return {
            YES: {"Name": "Yes", "DisplayName": "Yes", "Id": YES, "Votes": votes.count(YES)},
            NO: {"Name": "No", "DisplayName": "No", "Id": NO, "Votes": votes.count(NO), "Url": ""},
        }

    def view(self):
        fields = {"Topic": self.topic, "Options": list(self.options().values()), "VotesToWin": self.votes_to_win}
        return fields | {"YesNoVote": True, "MapSelection": False, "NotifyPoll": self.is_start}

    def vote(self, user, choice):
        self.votes[user.name] = choice
        self.room.send("BattlePoll", **self.view())
        if self.options()[choice]["Votes"] >= self.votes_to_win:
            self.close(choice)
        elif self.votes.keys() >= set(self.room.playing()):
            self.close(None)

    def close(self, choice):
        if self.room.poll is not self:
            return
        self.room.poll = None
        if choice == YES:
            self.action()
        self.room.send(
            "BattlePollOutcome",
            WinningOption=self.options().get(choice),
            Topic=self.topic,
            Message=f"Vote {'passed' if choice == YES else 'failed'}: {self.topic}",
            Success=choice == YES,
            YesNoVote=True,
            MapSelection=False,
        )
