//! What a person has asked of this agent through the manager's dashboard.

use spec::steering::{AgentState, Control};
use tokio::sync::{Mutex, mpsc, watch};

/// Each costs a request.
const MOST_QUESTIONS: usize = 4;

pub struct Steering {
    state: watch::Sender<AgentState>,
    answers: bool,
    asked: mpsc::Sender<String>,
    questions: Mutex<mpsc::Receiver<String>>,
}

impl Steering {
    pub fn new(state: AgentState, answers: bool) -> Self {
        let (asked, questions) = mpsc::channel(MOST_QUESTIONS);
        Self { state: watch::Sender::new(state), answers, asked, questions: Mutex::new(questions) }
    }

    pub fn obey(&self, control: Control) {
        self.state.send_modify(|state| *state = state.after(&control));
        if let Control::Discuss { content } = control
            && self.answers
        {
            drop(self.asked.try_send(content));
        }
    }

    pub fn state(&self) -> AgentState {
        *self.state.borrow()
    }

    pub async fn until(&self, wanted: AgentState) {
        drop(self.state.subscribe().wait_for(|state| *state == wanted).await);
    }

    /// Safe to cancel.
    pub async fn question(&self) -> String {
        self.questions.lock().await.recv().await.unwrap_or_default()
    }
}
