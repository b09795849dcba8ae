//! Moving between screens. Every way out of a raid or the editor passes through here, so nothing is lost on any.

use std::path::{Path, PathBuf};

use bevy::{prelude::*, window::WindowCloseRequested};

use super::{Shell, store::REPLAY_SUFFIX};
use crate::{
    game::{
        editor::Editor,
        play::{Quarry, Request, Session},
        screens::{Broken, ReplayList},
    },
    replay::Replay,
    source::{Error, Source},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, navigate);
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    Levels,
    Replays,
    Raid,
    Editor,
    Broken,
}

/// A place to go.
pub enum Go {
    Title,
    Levels,
    Replays,
    Play(Request),
    Watch(Box<Replay>),
    Session(Box<Session>),
    /// A level to edit, or a new one.
    Edit(Option<PathBuf>),
    Editor(Box<Editor>),
    /// A level or a replay, whichever the file holds.
    Open(PathBuf),
    /// From a raid to the editor if that started it, or else to the menu.
    Back,
    Broken(Box<Go>, Error),
    Quit,
    /// Nowhere, since loading failed.
    Stay,
}

impl Go {
    /// Does whatever loading it takes to get there.
    fn load(self, shell: &mut Shell, from: Screen) -> Self {
        let loaded = match self {
            Self::Play(request) => {
                return request
                    .start(shell)
                    .map_or_else(|error| shell.wait_for(Self::Play(request), error), Self::Session);
            }
            Self::Edit(path) => {
                return Editor::open(path.clone(), shell)
                    .map_or_else(|error| shell.wait_for(Self::Edit(path), error), Self::Editor);
            }
            Self::Watch(replay) => Session::watching(*replay, shell.waker.clone()).map(Self::Session),
            Self::Open(path) => open(&path, from).map(|go| go.load(shell, from)),
            other => Ok(other),
        };
        loaded.unwrap_or_else(|error| {
            shell.notices.error(&error);
            Self::Stay
        })
    }

    /// Whether the editor waits behind it.
    fn keeps_editor(&self) -> bool {
        match self {
            Self::Play(request) => matches!(request.quarry, Quarry::Draft(_)),
            Self::Watch(_) | Self::Session(_) | Self::Back | Self::Stay => true,
            _ => false,
        }
    }
}

fn open(path: &Path, from: Screen) -> Result<Go, Error> {
    let source = Source::read(path)?;
    let replay = Replay::parse(&source);
    Ok(if replay.is_ok() || source.name().ends_with(REPLAY_SUFFIX) {
        Go::Watch(Box::new(replay?))
    } else if from == Screen::Editor {
        Go::Edit(Some(path.into()))
    } else {
        Go::Play(Request::of(Quarry::File(path.into())))
    })
}

fn navigate(
    mut commands: Commands,
    mut shell: ResMut<Shell>,
    (screen, mut next): (Res<State<Screen>>, ResMut<NextState<Screen>>),
    (session, mut editor): (Option<ResMut<Session>>, Option<ResMut<Editor>>),
    mut close_requests: MessageReader<WindowCloseRequested>,
) {
    let closing = close_requests.read().count() > 0;
    let Some(go) = shell.next.take().filter(|_| !closing).or(closing.then_some(Go::Quit)) else { return };
    let go = match editor.as_mut().filter(|editor| editor.would_lose_work() && !go.keeps_editor()) {
        Some(editor) => {
            editor.ask_before(go);
            Go::Back
        }
        None => go,
    };
    let keeps_editor = go.keeps_editor() && editor.is_some();
    let go = go.load(&mut shell, *screen.get());
    if matches!(go, Go::Stay) {
        editor.into_iter().for_each(|mut editor| editor.stay());
        return;
    }
    let home = session.map_or(Screen::Title, |mut session| {
        session.record(&mut shell);
        session.home()
    });
    commands.remove_resource::<Session>();
    commands.remove_resource::<Broken>();
    if !keeps_editor {
        commands.remove_resource::<Editor>();
    }
    shell.title.clear();
    let to = match go {
        Go::Levels => Screen::Levels,
        Go::Replays => Screen::Replays,
        Go::Back if keeps_editor => Screen::Editor,
        Go::Back => home,
        Go::Session(session) => {
            commands.insert_resource(*session);
            Screen::Raid
        }
        Go::Editor(editor) => {
            commands.insert_resource(*editor);
            Screen::Editor
        }
        Go::Broken(retry, error) => {
            commands.insert_resource(Broken::new(*retry, error, &mut shell));
            Screen::Broken
        }
        Go::Quit => {
            commands.write_message(AppExit::Success);
            Screen::Title
        }
        _ => Screen::Title,
    };
    if to == Screen::Replays {
        commands.insert_resource(ReplayList(shell.store.replays()));
    }
    next.set(to);
}
