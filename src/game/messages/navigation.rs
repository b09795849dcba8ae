//! Moving between screens. A screen sends [`Go`], and the screen that it names does the loading.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{prelude::*, window::WindowCloseRequested};

use super::{Background, LevelChoice, RaidRequest};
use crate::{
    field::GridField,
    level::Campaign,
    replay::Replay,
    source::{Error, FileKind, Source},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Go>()
        .init_state::<Screen>()
        .configure_sets(PreUpdate, (Navigation::Object, Navigation::Load).chain())
        .add_systems(PreUpdate, (plan_trip.before(Navigation::Object), end_trip.after(Navigation::Load)));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Menu {
    Title,
    Levels,
    Replays,
    Expedition,
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    /// Before the first screen.
    #[default]
    Starting,
    Menu(Menu),
    Raid,
    Editor,
    /// A plain grid and its field.
    Grid,
    /// A [`LoadFailure`].
    Broken,
}

/// A place to go.
#[derive(Message, Clone)]
pub enum Go {
    Menu(Menu),
    /// To choose one of its levels.
    Campaign(Arc<Campaign>),
    Play(RaidRequest),
    Watch {
        replay: Box<Replay>,
        /// Whether the debugger starts open.
        overlay: bool,
    },
    /// From a replay, to the raid that it was opened from.
    Resume,
    /// A level to edit, or a new one.
    Edit(Option<PathBuf>),
    /// A field that has been built on a plain grid, to these goals.
    Grid {
        name: String,
        field: Box<GridField>,
        goals: Vec<IVec2>,
    },
    /// A campaign, a level or a replay, whichever is there.
    Open(PathBuf),
    /// To the editor if that waits behind this screen, or else to the menu.
    Back(Menu),
    Quit,
}

/// The steps of a [`Trip`] that screens take part in.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Navigation {
    /// A screen with something to lose may change where it goes.
    Object,
    /// The screen that is wanted loads what it needs, and gives the outcome.
    Load,
}

/// The change of screen that is under way in this frame, if any.
#[derive(Resource, Default)]
pub struct Trip {
    pub to: Option<Go>,
    pub outcome: Option<Result<Screen, Error>>,
}

impl Trip {
    pub fn to(first: Go) -> Self {
        Self { to: Some(first), outcome: None }
    }
}

/// A file that did not load, and what to try again once it has been saved.
#[derive(Resource)]
pub struct LoadFailure {
    pub retry: Go,
    pub error: Error,
}

fn plan_trip(
    mut trip: ResMut<Trip>,
    mut requests: MessageReader<Go>,
    mut close_requests: MessageReader<WindowCloseRequested>,
    screen: Res<State<Screen>>,
    background: Res<Background>,
) {
    let requested = requests.read().last().cloned();
    trip.to = match close_requests.read().last().map(|_| Go::Quit).or(requested).or(trip.to.take()) {
        Some(Go::Open(path)) => open(&path, *screen.get()).map_err(|error| background.report(error)).ok(),
        other => other,
    };
}

fn open(path: &Path, from: Screen) -> Result<Go, Error> {
    if path.is_dir() {
        return Campaign::open(path).map(|campaign| Go::Campaign(Arc::new(campaign)));
    }
    let source = Source::read(path)?;
    Ok(if FileKind::of(source.text()) == Some(FileKind::Replay) || source.name().ends_with(Replay::SUFFIX) {
        Go::watch(Replay::parse(&source)?)
    } else if from == Screen::Editor {
        Go::Edit(Some(path.into()))
    } else {
        Go::Play(RaidRequest::of(LevelChoice::File(path.into())))
    })
}

fn end_trip(
    mut commands: Commands,
    mut trip: ResMut<Trip>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
    background: Res<Background>,
) {
    let Trip { to: Some(to), outcome } = std::mem::take(&mut *trip) else { return };
    let arrival = match (to, outcome) {
        (_, Some(Ok(screen))) => screen,
        (Go::Menu(menu) | Go::Back(menu), _) => Screen::Menu(menu),
        (retry, Some(Err(error))) if retry.can_be_mended() => {
            background.log(&error);
            commands.insert_resource(LoadFailure { retry, error });
            Screen::Broken
        }
        (_, Some(Err(error))) => {
            background.report(error);
            if *screen.get() == Screen::Starting { Screen::Menu(Menu::Title) } else { return }
        }
        (Go::Quit, None) => {
            commands.write_message(AppExit::Success);
            return;
        }
        (_, None) => return,
    };
    (*next).set_if_neq(arrival);
}

impl Go {
    pub fn watch(replay: Replay) -> Self {
        Self::Watch { replay: Box::new(replay), overlay: false }
    }

    /// Whether saving a file could put a failure right.
    fn can_be_mended(&self) -> bool {
        match self {
            Self::Play(request) => !request.is_playtest(),
            other => matches!(other, Self::Edit(_)),
        }
    }
}
