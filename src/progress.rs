//! The player's stars and settings, and the file that keeps them.

use std::{collections::BTreeMap, fmt::Display, ops::RangeInclusive, path::Path};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{
    level::Par,
    rules::Ticks,
    source::{Error, FileKind, Reader, Source, create_folder, load_or_set_aside, to_ron, write_atomic},
};

const FORMAT: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// A factor on the size of text and buttons.
    pub interface_scale: f32,
    /// Whether holding a card over the map shows that troop's route.
    pub route_preview: bool,
    /// Whether the map shakes as a town hall falls.
    pub shakes: bool,
    pub volumes: Volumes,
    pub editor: EditorSettings,
}

/// Each in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    #[serde(deserialize_with = "percent")]
    pub effects: u8,
    #[serde(deserialize_with = "percent")]
    pub music: u8,
    pub muted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EditorSettings {
    pub top_down: bool,
    /// Whether the level is raided after each change.
    pub analyses: bool,
}

impl Settings {
    /// The interface scales allowed.
    pub const SCALES: RangeInclusive<f32> = 0.75..=1.5;
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            interface_scale: 1.0,
            route_preview: true,
            shakes: true,
            volumes: Volumes::default(),
            editor: EditorSettings::default(),
        }
    }
}

impl Default for Volumes {
    fn default() -> Self {
        Self { effects: 80, music: 60, muted: false }
    }
}

impl Default for EditorSettings {
    fn default() -> Self {
        Self { top_down: false, analyses: true }
    }
}

/// What three stars took. A player's best time and least housing may come from different raids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feat {
    pub time: Ticks,
    pub housing: u32,
}

impl Feat {
    /// Whether it earns the medal for time, and that for housing; `None` for one that the level does not offer.
    pub fn medals(feat: Option<Self>, par: Par) -> [Option<bool>; 2] {
        [
            par.time.map(|time| feat.is_some_and(|it| it.time <= time)),
            par.housing.map(|housing| feat.is_some_and(|it| it.housing <= housing)),
        ]
    }
}

/// All that is kept between runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// The most stars earned on each campaign level, by its [key](crate::level::campaign::Entry::key).
    pub stars: BTreeMap<String, u8>,
    /// The best on each of those that has been won in full.
    pub feats: BTreeMap<String, Feat>,
    pub best_expedition: u32,
    pub settings: Settings,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Progress", deny_unknown_fields)]
struct ProgressFile {
    #[serde(default)]
    format: u32,
    #[serde(default = "usual_scale", deserialize_with = "scale")]
    interface_scale: f32,
    #[serde(default = "on")]
    route_preview: bool,
    #[serde(default = "on")]
    shakes: bool,
    #[serde(default)]
    volumes: Volumes,
    #[serde(default)]
    editor: EditorSettings,
    stars: Vec<LevelStars>,
    #[serde(default)]
    best: Vec<LevelFeat>,
    #[serde(default)]
    best_expedition: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelStars {
    level: String,
    #[serde(deserialize_with = "stars")]
    stars: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelFeat {
    level: String,
    ticks: u32,
    housing: u32,
}

fn usual_scale() -> f32 {
    Settings::default().interface_scale
}

fn on() -> bool {
    true
}

fn percent<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    within(u8::deserialize(from)?, 0..=100)
}

fn scale<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(f32::deserialize(from)?, Settings::SCALES)
}

fn stars<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    within(u8::deserialize(from)?, 0..=3)
}

fn within<T: PartialOrd + Display, E: de::Error>(number: T, range: RangeInclusive<T>) -> Result<T, E> {
    if range.contains(&number) {
        Ok(number)
    } else {
        Err(E::custom(format!("{number} is not from {} to {}", range.start(), range.end())))
    }
}

impl Progress {
    pub fn parse(source: &Source) -> Result<Self, Error> {
        let reader = Reader::new(source);
        let file: ProgressFile = reader.derive(FileKind::Progress, FORMAT).ok_or_else(|| reader.error())?;
        let ProgressFile { interface_scale, route_preview, shakes, volumes, editor, .. } = file;
        let feat = |it: LevelFeat| (it.level, Feat { time: Ticks(it.ticks), housing: it.housing });
        Ok(Self {
            stars: file.stars.into_iter().map(|it| (it.level, it.stars)).collect(),
            feats: file.best.into_iter().map(feat).collect(),
            best_expedition: file.best_expedition,
            settings: Settings { interface_scale, route_preview, shakes, volumes, editor },
        })
    }

    pub fn to_ron(&self) -> String {
        let Settings { interface_scale, route_preview, shakes, volumes, editor } = self.settings;
        let stars = self.stars.iter().map(|(level, &stars)| LevelStars { level: level.clone(), stars }).collect();
        let feat = |(level, feat): (&String, &Feat)| LevelFeat {
            level: level.clone(),
            ticks: feat.time.0,
            housing: feat.housing,
        };
        let best = self.feats.iter().map(feat).collect();
        to_ron(&ProgressFile {
            format: FORMAT,
            interface_scale,
            route_preview,
            shakes,
            volumes,
            editor,
            stars,
            best,
            best_expedition: self.best_expedition,
        })
    }

    /// Keeps the better time and the lesser housing.
    pub fn achieve(&mut self, level: &str, feat: Feat) {
        let best = self.feats.entry(level.into()).or_insert(feat);
        *best = Feat { time: best.time.min(feat.time), housing: best.housing.min(feat.housing) };
    }

    /// Keeps the better of the old and the new stars for a level.
    pub fn earn(&mut self, level: &str, stars: u8) {
        let best = self.stars.entry(level.into()).or_default();
        *best = stars.max(*best);
    }

    /// Reads the file, if there is one. A damaged one is renamed, and comes with a message that says where to.
    pub fn load(path: &Path) -> Result<(Self, Option<String>), Error> {
        load_or_set_aside(path, "Saved progress", Self::parse)
            .map(|(progress, damage)| (progress.unwrap_or_default(), damage))
    }

    /// Writes the file, first taking in any stars that another window has saved. Gives [`load`](Self::load)'s message.
    pub fn save(&mut self, path: &Path) -> Result<Option<String>, Error> {
        let (saved, damage) = Self::load(path)?;
        saved.stars.iter().for_each(|(level, &stars)| self.earn(level, stars));
        saved.feats.iter().for_each(|(level, &feat)| self.achieve(level, feat));
        self.best_expedition = self.best_expedition.max(saved.best_expedition);
        path.parent().map_or(Ok(()), create_folder)?;
        write_atomic(path, self.to_ron().as_bytes()).map(|()| damage)
    }
}
