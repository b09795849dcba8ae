//! The player's stars and settings, and the file that keeps them.

use std::{
    collections::BTreeMap,
    fs,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use crate::source::{Error, Node, Reader, Source, create_folder, quote, write_atomic};

const FORMAT: u32 = 1;

/// What the player has chosen.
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
    /// What the player has chosen.
    pub settings: Settings,
}

impl Progress {
    /// Reads a progress file's text.
    pub fn parse(source: &Source) -> Result<Self, Error> {
        let reader = Reader::new(source);
        let keys = ["format", "stars", "interface_scale", "route_preview"];
        let progress = reader.root("saved progress", FORMAT, &keys).and_then(|root| {
            let entry = |node: Node| {
                let record = node.record(&["level", "stars"])?;
                record.need("level").and_then(Node::string).zip(record.need("stars").and_then(|it| it.int(0..=3)))
            };
            let (usual, scales) =
                (Settings::default(), f64::from(*Settings::SCALES.start())..=f64::from(*Settings::SCALES.end()));
            let interface_scale =
                root.or("interface_scale", usual.interface_scale, |it| Some(it.number(scales)? as f32));
            let route_preview = root.or("route_preview", usual.route_preview, Node::flag);
            let stars = root.need("stars")?.list().into_iter().filter_map(entry).collect();
            Some(Self {
                stars,
                settings: Settings { interface_scale: interface_scale?, route_preview: route_preview? },
            })
        });
        Ok(reader.finish(progress)?.0)
    }

    /// The text of its file.
    pub fn to_ron(&self) -> String {
        let stars: String = self
            .stars
            .iter()
            .map(|(level, stars)| format!("        (level: {}, stars: {stars}),\n", quote(level)))
            .collect();
        let Settings { interface_scale, route_preview } = self.settings;
        let settings = format!("    interface_scale: {interface_scale},\n    route_preview: {route_preview},\n");
        format!("(\n    format: {FORMAT},\n{settings}    stars: [\n{stars}    ],\n)\n")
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
