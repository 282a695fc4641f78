//! Finds stored games by words, for the shell and the page alike.

use super::index::{local_start, standing};
use crate::system::files::number;
use chrono::{Datelike, Month};
use spec::stored::StoredGame;

/// A game is found if every term fits it.
pub struct Search(Vec<Term>);

enum Term {
    Id(String),
    /// A day beside the name of a month, in either order.
    Day(u32, Month),
    /// It must be a whole word.
    Number(String),
    Part(String),
}

fn day(word: &str) -> Option<u32> {
    word.trim_end_matches(char::is_alphabetic).parse().ok().filter(|day| (1..=31).contains(day))
}

impl Search {
    pub fn new(typed: &str) -> Self {
        let typed = typed.to_lowercase().replace(',', " ");
        let (mut words, mut terms) = (typed.split_whitespace().peekable(), Vec::new());
        while let Some(word) = words.next() {
            let as_date = |a: &str, b: &str| Some(Term::Day(day(a)?, b.parse().ok()?));
            let date = words.peek().and_then(|next| as_date(word, next).or_else(|| as_date(next, word)));
            terms.push(match date {
                Some(date) => {
                    words.next();
                    date
                }
                None if number(word, "g").is_some() => Term::Id(word.into()),
                None if word.chars().all(|digit| digit.is_ascii_digit()) => Term::Number(word.into()),
                None => Term::Part(word.into()),
            });
        }
        Self(terms)
    }

    pub fn finds(&self, game: &StoredGame) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let (started, text) = (local_start(game), words_for(game));
        self.0.iter().all(|term| match term {
            Term::Id(id) => game.game == *id,
            Term::Day(day, month) => {
                started.is_some_and(|started| (started.day(), started.month()) == (*day, month.number_from_month()))
            }
            Term::Number(digits) => text.split([' ', ',']).any(|word| word == digits),
            Term::Part(part) => text.contains(part),
        })
    }
}

fn words_for(game: &StoredGame) -> String {
    let StoredGame { archive, map, scenario, players, opponents, .. } = game;
    let date = local_start(game).map(|time| time.format("%Y-%m-%d %H:%M %B %Y").to_string()).unwrap_or_default();
    let (players, opponents, scenario) =
        (players.join(" "), opponents.join(" "), scenario.as_deref().unwrap_or_default());
    let text = format!("{date} {} {players} against {opponents} in {scenario} on {map} {archive}", standing(game));
    text.to_lowercase().replace("scripted", "scripted rule-based rules")
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono::TimeZone;

    #[test]
    fn a_number_is_a_whole_word_and_beside_a_month_it_is_the_day() {
        let game = |(day, map, player): (u32, &str, &str)| StoredGame {
            game: format!("g{day}"),
            started: chrono::Local.with_ymd_and_hms(2026, 12, day, 20, 2, 0).unwrap().to_rfc3339(),
            map: map.into(),
            players: vec![player.into()],
            ..StoredGame::default()
        };
        let games = [(2, "Hills", "scripted"), (12, "Duel 2", "gpt-5"), (20, "Hills", "a person")].map(game);
        for (typed, found) in [
            ("2 Dec", "g2"),
            ("December 2nd, 2026", "g2"),
            ("dec", "g2 g12 g20"),
            ("2026-12-2", "g20"),
            ("duel 2", "g12"),
            ("G2", "g2"),
            ("Rule-based  hills", "g2"),
            ("gpt-5 unfinished", "g12"),
            ("2 nov", ""),
        ] {
            let search = Search::new(typed);
            let ids: Vec<&str> = games.iter().filter(|game| search.finds(game)).map(|game| &*game.game).collect();
            assert_eq!(ids.join(" "), found, "{typed}");
        }
    }
}
