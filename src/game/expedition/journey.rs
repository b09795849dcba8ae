//! The player's expedition, kept on disk as it goes.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;

use super::SCREEN;
use crate::{
    expedition::{Expedition, Purchase, Target, Terms},
    game::{
        messages::{Background, Go, LevelChoice, Menu, Navigation, RaidRequest, Trip},
        playback::{Advance, Playback},
        storage::{BackgroundWriter, DataFolder, SavedProgress},
    },
    raid::Raid,
    rules::Ticks,
    source::{Error, create_folder, load_or_set_aside, write_atomic},
};

const FILE: &str = "expedition.ron";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Journey>()
        .add_systems(PreUpdate, arrive.in_set(Navigation::Object))
        .add_systems(Update, turn_page.run_if(in_state(SCREEN)))
        .add_systems(Last, (follow.after(Advance).run_if(resource_exists::<Playback>), keep_score).chain());
}

/// What the expedition's screen shows. It changes only between frames, so that no frame draws two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Page {
    #[default]
    Start,
    Camp,
    Ending,
}

#[derive(Resource)]
pub struct Journey {
    pub(super) terms: Arc<Terms>,
    pub(super) page: Page,
    run: Option<Expedition>,
    /// The run as it was before each purchase at this camp.
    before_purchases: Vec<Expedition>,
    /// Where to save, once any file that is there has been read.
    path: Option<Result<PathBuf, Error>>,
    writer: BackgroundWriter,
}

impl FromWorld for Journey {
    fn from_world(world: &mut World) -> Self {
        Self {
            terms: Arc::new(Terms::built_in()),
            page: Page::default(),
            run: None,
            before_purchases: Vec::new(),
            path: None,
            writer: BackgroundWriter::new("the expedition cannot be saved", world.resource()),
        }
    }
}

impl Journey {
    pub fn run(&self) -> Option<&Expedition> {
        self.run.as_ref()
    }

    pub fn set_out(&mut self, seed: u64) -> Result<(), Error> {
        self.run = Some(Expedition::new(seed, self.terms.clone())?);
        self.before_purchases.clear();
        self.save();
        Ok(())
    }

    /// Goes back to the choice of a seed. The file keeps the old run until a new one sets out.
    pub(super) fn put_aside(&mut self) {
        self.run = None;
    }

    /// Buys as many as it can, up to `count`.
    pub fn buy(&mut self, purchase: Purchase, count: usize) {
        let Some(run) = &mut self.run else { return };
        let before = run.clone();
        if (0..count).take_while(|_| run.buy(purchase)).count() > 0 {
            self.before_purchases.push(before);
            self.save();
        }
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.before_purchases.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(before) = self.before_purchases.pop() {
            self.run = Some(before);
            self.save();
        }
    }

    /// Commits the army, and gives the way to the raid.
    pub fn attack(&mut self, target: &Target) -> Result<Option<Go>, Error> {
        self.run.as_mut().map(|run| run.attack(target)).transpose()?;
        self.before_purchases.clear();
        self.save();
        Ok(self.way_to_raid())
    }

    fn way_to_raid(&self) -> Option<Go> {
        let raid = self.run.as_ref()?.raid()?.clone();
        Some(Go::Play(RaidRequest::of(LevelChoice::Expedition(raid))))
    }

    fn load(&mut self, folder: &DataFolder, background: &Background) {
        let loaded = folder.path(FILE).and_then(|path| {
            let (run, damage) =
                load_or_set_aside(&path, "expedition", |source| Expedition::parse(source, self.terms.clone()))?;
            self.run = run;
            damage.into_iter().for_each(|damage| background.report(Error::new(damage)));
            Ok(path)
        });
        self.path = Some(loaded.inspect_err(|error| background.report(error.clone())));
    }

    fn save(&self) {
        let Some((run, path)) = self.run.clone().zip(self.path.clone()) else { return };
        self.writer.submit(move || {
            let path = path?;
            path.parent().map_or(Ok(()), create_folder)?;
            write_atomic(&path, run.to_ron().as_bytes())
        });
    }
}

/// The way to the expedition leads into its raid, if one is under way.
fn arrive(mut trip: ResMut<Trip>, mut journey: ResMut<Journey>, folder: Res<DataFolder>, background: Res<Background>) {
    if matches!(trip.to, Some(Go::Menu(Menu::Expedition) | Go::Back(Menu::Expedition))) {
        if journey.run.is_none() {
            journey.writer.finish();
            journey.load(&folder, &background);
        }
        trip.to = journey.way_to_raid().or(trip.to.take());
    }
}

fn turn_page(mut journey: ResMut<Journey>) {
    journey.page = journey.run().map_or(Page::Start, |run| run.fate().map_or(Page::Camp, |_| Page::Ending));
}

/// Saves after each order, each second of the raid, and when it stops.
fn follow(playback: Res<Playback>, mut journey: ResMut<Journey>) {
    let raid: &Raid = playback.raid();
    let Some(run) = journey.run.as_mut().filter(|_| playback.is_final()) else { return };
    let Some(saved) = run.raid().map(|it| &it.so_far) else { return };
    let has_new_order = raid.orders().0.len() > saved.orders().len();
    let patience = if playback.is_running() { Ticks::secs(1) } else { Ticks(1) };
    if raid.is_over() || has_new_order || raid.now() >= saved.ticks() + patience {
        run.follow(raid);
        journey.save();
    }
}

fn keep_score(journey: Res<Journey>, mut progress: ResMut<SavedProgress>) {
    if let Some(run) = journey.run().filter(|run| run.fate().is_some()) {
        progress.note_expedition(run.total_score());
    }
}
