//! The player's stars and settings, and the file that keeps them.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::source::{Error, FileKind, Reader, Source, create_folder, to_ron, write_atomic};

const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// A factor on the size of text and buttons.
    pub interface_scale: f32,
    /// Whether holding a card over the map shows that troop's route.
    pub route_preview: bool,
}

impl Settings {
    /// The interface scales allowed.
    pub const SCALES: RangeInclusive<f32> = 0.75..=1.5;
}

impl Default for Settings {
    fn default() -> Self {
        Self { interface_scale: 1.0, route_preview: true }
    }
}

/// All that is kept between runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// The most stars earned on each campaign level, by its name.
    pub stars: BTreeMap<String, u8>,
    pub settings: Settings,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Progress", deny_unknown_fields)]
struct ProgressFile {
    #[serde(default)]
    format: u32,
    #[serde(default = "usual_scale", deserialize_with = "scale")]
    interface_scale: f32,
    #[serde(default = "usual_preview")]
    route_preview: bool,
    stars: Vec<LevelStars>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelStars {
    level: String,
    #[serde(deserialize_with = "stars")]
    stars: u8,
}

fn usual_scale() -> f32 {
    Settings::default().interface_scale
}

fn usual_preview() -> bool {
    Settings::default().route_preview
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
        let settings = Settings { interface_scale: file.interface_scale, route_preview: file.route_preview };
        Ok(Self { stars: file.stars.into_iter().map(|it| (it.level, it.stars)).collect(), settings })
    }

    pub fn to_ron(&self) -> String {
        let Settings { interface_scale, route_preview } = self.settings;
        let stars = self.stars.iter().map(|(level, &stars)| LevelStars { level: level.clone(), stars }).collect();
        to_ron(&ProgressFile { format: FORMAT, interface_scale, route_preview, stars })
    }

    /// Keeps the better of the old and the new stars for a level.
    pub fn earn(&mut self, level: &str, stars: u8) {
        let best = self.stars.entry(level.into()).or_default();
        *best = stars.max(*best);
    }

    /// Reads the file, if there is one. A damaged one is renamed, and comes with a message that says where to.
    pub fn load(path: &Path) -> Result<(Self, Option<String>), Error> {
        if !path.exists() {
            return Ok((Self::default(), None));
        }
        // A file that cannot be opened may be sound, so it stays where it is.
        fs::File::open(path).map_err(|cause| Error::io("read", path, &cause))?;
        match Source::read(path).and_then(|source| Self::parse(&source)) {
            Ok(progress) => Ok((progress, None)),
            Err(error) => {
                let names = (1..).map(|number| path.with_extension(format!("damaged-{number}.ron")));
                let aside: PathBuf = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
                fs::rename(path, &aside).map_err(|cause| Error::io("set aside the damaged file", path, &cause))?;
                Ok((
                    Self::default(),
                    Some(format!("Saved progress could not be read, and is now in {}.\n{error}", aside.display())),
                ))
            }
        }
    }

    /// Writes the file, first taking in any stars that another window has saved. Gives [`load`](Self::load)'s message.
    pub fn save(&mut self, path: &Path) -> Result<Option<String>, Error> {
        let (saved, damage) = Self::load(path)?;
        saved.stars.iter().for_each(|(level, &stars)| self.earn(level, stars));
        path.parent().map_or(Ok(()), create_folder)?;
        write_atomic(path, self.to_ron().as_bytes()).map(|()| damage)
    }
}
