//! Starts raids and replays, and starts a raid afresh when its level, plan or rules are saved.

use std::sync::{Arc, OnceLock};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Advance, Playback, recorder::Recorder};
use crate::{
    analysis::generate,
    game::{
        messages::{Background, Go, LevelChoice, Menu, Navigation, Outbox, RaidRequest, Screen, Trip},
        storage::{DataFolder, LoadedRules, RulesChanged, Watch},
    },
    level::{Level, Shape, Style},
    raid::{Raid, Timed},
    replay::{Divergence, Plan, Replay},
    rules::Ticks,
    source::{Error, Source},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<RaidOpened>()
        .add_message::<TakeOver>()
        .init_resource::<RaidFiles>()
        .init_resource::<Origin>()
        .add_systems(PreUpdate, open.in_set(Navigation::Load))
        .add_systems(
            Update,
            (reload, take_over.run_if(on_message::<TakeOver>))
                .chain()
                .before(Advance)
                .run_if(resource_exists::<Playback>),
        )
        .add_systems(OnExit(Screen::Raid), |mut files: ResMut<RaidFiles>, mut origin: ResMut<Origin>| {
            *files = default();
            *origin = default();
        });
}

/// There is a new [`Playback`].
#[derive(Message, Clone, Copy, PartialEq)]
pub enum RaidOpened {
    Afresh {
        overlay: bool,
    },
    /// One of its files was saved, or it is the same raid in another role, so what the user was looking at should stay in view.
    Reloaded,
}

/// The player wants to play on from the moment of the replay that is shown.
#[derive(Message)]
pub struct TakeOver;

/// Where a replay was opened from, to go back to.
#[derive(Resource, Default)]
pub enum Origin {
    #[default]
    Elsewhere,
    Menu(Menu),
    Raid(Box<(Playback, RaidFiles)>),
}

/// The files of the raid that is being played.
#[derive(Resource, Default)]
pub struct RaidFiles {
    watches: Vec<Watch>,
    /// The orders that it was started with.
    planned: Vec<Timed>,
    /// What is wrong with them as they were last saved.
    pub error: Option<Error>,
}

/// The raid at tick 0.
pub fn load(request: &RaidRequest, loaded: &LoadedRules) -> Result<Raid, Error> {
    let level = match &request.level {
        LevelChoice::Expedition(raid) => return raid.so_far.raid(),
        LevelChoice::Replayed(level) => Ok(Level::clone(level)),
        LevelChoice::Campaign(campaign, place) => Level::parse(&campaign.levels[*place].read()?, loaded),
        LevelChoice::Draft(level) => Level::parse(&level.source, loaded),
        LevelChoice::File(path) => Level::parse(&Source::read(path)?, loaded),
        &LevelChoice::Generated { seed, difficulty } => {
            let style = Style { shape: Shape::ALL[seed as usize % Shape::ALL.len()], ..default() };
            generate(seed, 34 + i32::from(difficulty), difficulty, style, &loaded.current()?)
        }
    }?;
    // A level that has been saved since may no longer allow the army.
    let level = request.army.as_ref().and_then(|army| level.with_army(army).ok()).unwrap_or(level);
    let mut raid = Raid::recorded(Arc::new(level.with_wall_cost(loaded.wall_cost)?), request.seed)?;
    if let Some(path) = &request.plan {
        Plan::parse(&Source::read(path)?, raid.level())?.give_to(&mut raid)?;
    }
    Ok(raid)
}

#[derive(SystemParam)]
struct Loader<'w> {
    rules: Res<'w, LoadedRules>,
    folder: Res<'w, DataFolder>,
    background: Res<'w, Background>,
}

impl Loader<'_> {
    fn play(&self, request: &RaidRequest) -> Result<(Playback, RaidFiles), Error> {
        // Watching starts first, so that a save during loading is not missed.
        let watches = request.files().map(|path| Watch::new(path, &self.background)).collect();
        let raid = load(request, &self.rules)?;
        let files = RaidFiles { watches, planned: raid.orders().1.to_vec(), error: None };
        let recorder = request.posed_at.is_none().then(|| Recorder::new(&self.folder, &self.background));
        let stars_count =
            self.rules.are_standard() && request.plan.is_none() && !matches!(request.level, LevelChoice::Replayed(_));
        Ok((Playback::playing(raid, request.clone(), recorder, stars_count), files))
    }

    /// Another thread reruns the replay, to mark whether and where it parts from its recording.
    fn watch(&self, replay: &Replay) -> Result<(Playback, RaidFiles), Error> {
        let divergence = Arc::new(OnceLock::<Divergence>::new());
        let wanted = Arc::downgrade(&divergence);
        let playback = Playback::watching(replay.raid()?, replay.ticks(), divergence);
        let replay = replay.clone();
        self.background.spawn(move |background| {
            let Ok(mut raid) = replay.raid() else { return };
            while raid.now() < replay.ticks() && !raid.is_over() && wanted.strong_count() > 0 {
                raid.seek((raid.now() + Ticks::secs(1)).min(replay.ticks()));
            }
            if let Some((found, wanted)) = replay.divergence(&raid).zip(wanted.upgrade()) {
                wanted.get_or_init(|| found);
                background.wake();
            }
        });
        Ok((playback, RaidFiles::default()))
    }
}

fn open(mut commands: Commands, mut trip: ResMut<Trip>, screen: Res<State<Screen>>, loader: Loader) {
    let (loaded, overlay) = match &trip.to {
        Some(Go::Play(request)) => (loader.play(request), request.overlay),
        Some(Go::Watch { replay, overlay }) => (loader.watch(replay), *overlay),
        Some(Go::Resume) => return commands.queue(resume),
        _ => return,
    };
    let from = *screen.get();
    trip.outcome = Some(loaded.map(|(playback, files)| {
        commands.queue(move |world: &mut World| {
            let old = world.remove_resource::<Playback>().zip(world.remove_resource::<RaidFiles>());
            match (playback.request(), from, old) {
                (Some(_), ..) => world.insert_resource(Origin::Elsewhere),
                (None, Screen::Menu(menu), _) => world.insert_resource(Origin::Menu(menu)),
                (None, _, Some(old)) if old.0.request().is_some() => world.insert_resource(Origin::Raid(Box::new(old))),
                _ => {}
            }
            world.insert_resource(playback);
            world.insert_resource(files);
            world.write_message(RaidOpened::Afresh { overlay });
        });
        Screen::Raid
    }));
}

fn resume(world: &mut World) {
    if let Origin::Raid(raid) = std::mem::take(&mut *world.resource_mut::<Origin>()) {
        let (mut playback, files) = *raid;
        playback.skip_afterglow();
        world.insert_resource(playback);
        world.insert_resource(files);
        world.write_message(RaidOpened::Afresh { overlay: false });
    }
}

fn take_over(
    mut playback: ResMut<Playback>,
    origin: Res<Origin>,
    mut opened: MessageWriter<RaidOpened>,
    loader: Loader,
) {
    let request = if let Origin::Raid(raid) = &*origin { raid.0.retry() } else { None };
    playback.take_over(request, Recorder::new(&loader.folder, &loader.background));
    opened.write(RaidOpened::Reloaded);
}

/// A broken save leaves the raid as it is, and so does one that changed nothing.
fn reload(
    mut playback: ResMut<Playback>,
    mut files: ResMut<RaidFiles>,
    mut rules_changes: MessageReader<RulesChanged>,
    mut opened: MessageWriter<RaidOpened>,
    mut outbox: Outbox,
    loader: Loader,
) {
    let saves = files.watches.iter().filter(|watch| watch.was_saved()).count() + rules_changes.read().count();
    let Some(request) = playback.request().filter(|request| saves > 0 && !request.is_expedition()) else { return };
    match loader.play(request) {
        Ok((fresh, fresh_files))
            if has_same_text(fresh.raid(), playback.raid()) && fresh_files.planned == files.planned =>
        {
            files.error = None;
        }
        Ok((mut fresh, fresh_files)) => {
            fresh.speed = playback.speed;
            *playback = fresh;
            *files = fresh_files;
            opened.write(RaidOpened::Reloaded);
            outbox.say("Reloaded");
        }
        Err(error) => {
            outbox.log(&error);
            files.error = Some(error);
        }
    }
}

fn has_same_text(a: &Raid, b: &Raid) -> bool {
    let [a, b] = [a, b].map(|raid| [raid.level().source.text(), raid.level().rules.source.text()]);
    a == b
}
