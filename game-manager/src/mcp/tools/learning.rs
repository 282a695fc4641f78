//! What `game_script` and `game_lessons` do.

use super::{Answer, Answered, Call};
use crate::game::text::fit;
use crate::library::{Library, Wanted, script_name};
use crate::manager::Manager;
use crate::sandbox::{self, Sandbox};
use crate::session::Caller;
use crate::system::blocking;
use spec::input::word;
use spec::learning::*;
use spec::tools::Rights;
use spec::{Result, error, fail};

/// The library is on a disk, which may be slow.
async fn in_library<T: Send + 'static>(
    manager: &Manager,
    work: impl FnOnce(&Library) -> Result<T> + Send + 'static,
) -> Result<T> {
    let library = manager.library.clone();
    blocking(move || work(&library)).await
}

/// A study's players would otherwise change the conditions of its later games.
fn may_write(caller: &Caller) -> Result<()> {
    let is_barred = caller.seat.is_some() || caller.rights == Rights::Watch;
    if is_barred { Err(error!(Forbidden, "you may read the library, but not change it")) } else { Ok(()) }
}

impl Call<'_> {
    pub(super) async fn script(&self, request: Script) -> Answered {
        let format = request.target.format;
        match request.action() {
            ScriptAction::Api => Ok(Answer::prose(format, sandbox::API.trim_end().into())),
            ScriptAction::List => {
                let scripts = self.scripts(&request).await?;
                Ok(Answer::of(format, &scripts, scripts_text))
            }
            action @ (ScriptAction::Run | ScriptAction::Stop) => {
                let view = self.switch_script(&request, action == ScriptAction::Run).await?;
                Ok(Answer::of(format, &view, view_text))
            }
            ScriptAction::Show => {
                let edition = self.edition(&request, true).await?;
                if let (Some(source), Some(_)) = (edition.source.clone(), &request.source) {
                    let checked = in_library(self.manager, |_| Sandbox::check(source)).await;
                    checked.map_err(|why| why.context(format!("script {} would not load", edition.name)))?;
                }
                Ok(Answer::of(format, &edition, |it| {
                    it.source.clone().unwrap_or("It is native, and has no source.".into())
                }))
            }
            ScriptAction::Save => {
                may_write(&self.caller)?;
                let Edition { name, source, .. } = self.edition(&request, true).await?;
                let source = source.ok_or_else(|| error!(Impossible, "a native script has no source to save"))?;
                let saved = in_library(self.manager, move |library| {
                    Sandbox::check(source.clone())
                        .map_err(|why| why.context(format!("script {name} was not saved")))?;
                    library.save(&name, source)
                });
                let saved = saved.await?;
                let id = format!("{}@{}", saved.name, saved.version.unwrap_or_default());
                let text = format!("Saved as {id}. `zk-agent promote {id}` tries it against the current version.");
                Ok(Answer::of(format, &saved, |_| text))
            }
        }
    }

    /// The source given, or else the game's script of that name if `from_game`, or else the library's.
    async fn edition(&self, request: &Script, from_game: bool) -> Result<Edition> {
        let (name, wanted) = script_name(request.name.as_deref().ok_or_else(|| error!(Invalid, "`name` is missing"))?)?;
        let mut source = request.source.as_deref().map(unfenced);
        if source.is_some() && wanted != Wanted::Current {
            fail!(Invalid, "with `source`, give the name without @; versions are numbered as they are saved");
        }
        if let Ok(seat) = self.seat(&request.target)
            && from_game
            && source.is_none()
            && wanted == Wanted::Current
        {
            let name = name.clone();
            let running =
                seat.read(move |game| Ok(game.script(&name).and_then(|script| script.source()).map(String::from)));
            source = running.await.unwrap_or_default();
        }
        match source {
            Some(_) => Ok(Edition { name, version: None, source }),
            None => in_library(self.manager, move |library| library.edition(&name, wanted)).await,
        }
    }

    async fn switch_script(&self, request: &Script, on: bool) -> Result<ScriptView> {
        let (name, _) = script_name(request.name.as_deref().ok_or_else(|| error!(Invalid, "`name` is missing"))?)?;
        let edition = if on { Some(self.edition(request, false).await?) } else { None };
        // On the charged clock, the time taken to write it passes first.
        let seat = self.seat(&request.target)?;
        let ordered = seat.command(&self.caller, Vec::new()).await?;
        if let Some(landed) = ordered.landed {
            drop(
                self.within_time(landed)
                    .await?
                    .ok_or_else(|| error!(Unfinished, "your thinking time is still passing; call this again"))?,
            );
        }
        match edition {
            Some(edition) => seat.run_script(&self.caller, edition).await,
            None => seat.stop_script(&self.caller, name).await,
        }
    }

    async fn scripts(&self, request: &Script) -> Result<Scripts> {
        let mut scripts = Vec::new();
        if request.target.game.is_some() || !self.manager.seats().is_empty() {
            let seat = self.seat(&request.target)?;
            let listed = seat.read(|game| Ok(game.scripts.iter().map(|script| script.view.clone()).collect()));
            // A game that is loading has none.
            scripts = listed.await.unwrap_or_default();
        }
        let folder = self.manager.library.folder.display().to_string();
        let (library, unreadable) = in_library(self.manager, |library| Ok(library.shelves())).await?;
        Ok(Scripts { scripts, folder, library, unreadable })
    }

    pub(super) async fn lessons(&self, request: Lessons) -> Answered {
        let Lessons { target, action, text, id, time } = request;
        let game = target.game.as_deref();
        self.manager.allows_lessons(&self.caller, game)?;
        let prose = |text| Answer::prose(target.format, text);
        let list = match action.unwrap_or(if text.is_some() { LessonAction::Add } else { LessonAction::Read }) {
            LessonAction::Guide => return in_library(self.manager, Library::guide).await.map(prose),
            LessonAction::Read => in_library(self.manager, |library| Ok(library.lessons())).await?,
            LessonAction::Review => {
                let played = self.manager.played(&self.caller, game).await?;
                return in_library(self.manager, move |library| Ok(played.review(library))).await.map(prose);
            }
            action => {
                may_write(&self.caller)?;
                let played = self.manager.played(&self.caller, game).await?;
                let evidence = played.evidence(action != LessonAction::Contradict, time.as_deref())?;
                let changed = in_library(self.manager, move |library| {
                    if action != LessonAction::Add {
                        return library.weigh_lesson(&id.ok_or_else(|| error!(Invalid, "`id` is missing"))?, &evidence);
                    }
                    let text = text.ok_or_else(|| error!(Invalid, "`text` is missing"))?;
                    played.is_free_of_chat(&text)?;
                    library.add_lesson(&text, &evidence)
                });
                LessonList { lessons: vec![changed.await?], unreadable: Vec::new() }
            }
        };
        Ok(Answer::of(target.format, &list, |list| lessons_text(list.clone())))
    }
}

/// Models often send code as a Markdown block. Its first line becomes a blank one, so that line numbers hold.
fn unfenced(source: &str) -> String {
    let inner = source.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    inner.map_or_else(|| source.to_owned(), |(_language, code)| format!("\n{code}"))
}

fn view_text(view: &ScriptView) -> String {
    let status = match view.status {
        ScriptStatus::Done => "ran once, having no on_tick or on_event".into(),
        status => word(status),
    };
    let remark = view.error.as_ref().or(view.note.as_ref()).map_or(String::new(), |remark| format!(": {remark}"));
    let printed: String = view.printed.iter().map(|line| format!("\n  > {line}")).collect();
    format!("Script {} {status}{remark}{printed}", view.name)
}

fn scripts_text(scripts: &Scripts) -> String {
    let shelves = scripts.library.iter().map(|Shelf { name, about, versions, current, .. }| {
        let current = current.map_or("none promoted".into(), |current| format!("current {current}"));
        format!("In the library: {name}, versions {versions:?}, {current}. {about}")
    });
    let none = scripts.scripts.is_empty().then(|| "No script has been run in this game.".to_owned());
    let unreadable = scripts.unreadable.iter().map(|why| format!("Left out: {why}"));
    fit(scripts.scripts.iter().map(view_text).chain(none).chain(unreadable).chain(shelves), "format \"json\" lists all")
}

fn lessons_text(mut list: LessonList) -> String {
    list.lessons.reverse();
    list.lessons.sort_by_key(|lesson| lesson.retired);
    let lessons = list.lessons.iter().map(|LessonView { id, text, support, contradictions, retired, .. }| {
        let (mark, latest) = (
            if *retired { " (retired)" } else { "" },
            support.last().map_or(String::new(), |cited| format!("; last {cited}")),
        );
        format!("Lesson {id}{mark}: {text} [{} for, {} against{latest}]", support.len(), contradictions.len())
    });
    let none =
        list.lessons.is_empty().then(|| "No lesson has been learned yet; the action guide has the basics.".to_owned());
    let unreadable = list.unreadable.iter().map(|why| format!("Left out: {why}"));
    fit(unreadable.chain(lessons).chain(none), "format \"json\" lists all")
}
