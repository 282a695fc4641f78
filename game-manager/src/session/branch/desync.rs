//! The server's word that an engine's game has parted from the others'. The server itself plays on.

use super::ending::Ending;
use spec::Frame;
use spec::ids::clock_time;

#[derive(Debug, PartialEq)]
pub struct Desync {
    pub names: Vec<String>,
    frame: Frame,
}

impl Desync {
    /// From `Sync error for A, B in frame 93 (got 1f, correct is 2e)`. Chat and map marks begin with their speaker.
    pub fn of_line(line: &str) -> Option<Self> {
        let (names, rest) = line.strip_prefix("Sync error for ")?.split_once(" in frame ")?;
        Some(Self {
            names: names.split(", ").map(String::from).collect(),
            frame: rest.split_once(' ')?.0.parse().ok()?,
        })
    }

    /// If it is our engine, nothing that it shows from then on is the real game.
    pub fn ending(&self) -> Ending {
        let time = clock_time(self.frame);
        Ending::Stopped(format!("our engine lost sync with the others at {time}, and no longer showed the real game"))
    }

    pub fn notice_of(&self, name: &str) -> String {
        let time = clock_time(self.frame);
        format!("The engine of {name:?} lost sync at {time}, and shows them another game. The host goes by yours")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_servers_own_line_counts() {
        let line = "Sync error for Ann, Bo_2 in frame 93 (got 1f, correct is 2e)";
        assert_eq!(Desync::of_line(line), Some(Desync { names: vec!["Ann".into(), "Bo_2".into()], frame: 93 }));
        for speaker in ["<Eve> ", "[Eve] ", "Eve added point: "] {
            assert_eq!(Desync::of_line(&format!("{speaker}{line}")), None);
        }
    }
}
