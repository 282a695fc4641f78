"""The built-in play, and how results keep it apart from the player's own."""

from harness.study import COMMAND, OUTSIDER

DELEGATING = """
receipt = game.receipts({"type": "delegate", "areas": ["economy"]})[0]
tools = str(client.request("tools/list", {}))
pathlib.Path("told").write_text(f"{receipt.get('error')} {'delegate' in tools}")
game.wait(10)
"""


def test_a_delegated_economy_spends_its_income_and_the_result_says_whose_it_was(game):
    game.order({"type": "delegate", "areas": ["Economy", "production"], "mix": [{"name": "riot"}], "greed": "60"})
    game.wait(240)
    game.call("game_checkpoint")
    game = game.rewind()
    economy = game.wait(60)["economy"]
    assert game.seen["delegated"] == ["economy", "production"] and not game.seen["squads"]
    assert economy["metal"]["income"] > 20 and economy["energy"]["income"] > economy["metal"]["income"] * 0.9
    assert game.units("caretaker") and len(game.units("cloakriot")) > 5 and not game.units("cloakskirm")
    game.order({"type": "delegate", "areas": "none"}, {"type": "resign"})
    assert game.finish()["delegated"] == ["economy", "production"]
    assert "Delegated to the built-in play: economy, production" in game.text("game_observe")


def test_a_study_forbids_it_unless_the_plan_allows_it_and_then_reports_it(study):
    plan = 'games = 1\nopponents = ["NullAI"]\ntime_limit_s = 5\n'
    rule_based = '[[players]]\nname = "rules"\nprovider = "scripted"\n'
    study.plan(plan + OUTSIDER + rule_based).outsider(DELEGATING).run(*COMMAND)
    assert (study.folder / "told").read_text().endswith("allow no delegating; give the orders yourself False")
    assert {row["player"]: row["delegated"] for row in study.rows()} == {"outsider": "", "rules": "all"}
    said = study.plan(plan + "[rules]\nautopilot = true\n" + OUTSIDER).run(*COMMAND)
    assert (study.folder / "told").read_text() == "None True"
    assert [(row["autopilot"], row["delegated"]) for row in study.rows()] == [("true", "economy")]
    assert "1 game(s) were partly delegated" in said and "partly played" in (study.out / "report.html").read_text()
