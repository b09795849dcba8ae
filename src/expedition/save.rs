//! An expedition's file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Expedition, RaidUnderWay, Report, Terms, unit_named};
use crate::{
    level::Squad,
    replay::Replay,
    rules::{Grade, Rules},
    source::{Error, FileKind, Reader, Source, to_ron},
};

const FORMAT: u32 = 1;
/// No figure of a real run comes near this, and none up to it can overflow a score.
const LARGEST_FIGURE: u32 = 100_000;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Expedition", deny_unknown_fields)]
struct ExpeditionFile {
    format: u32,
    seed: u64,
    loot: u32,
    army: Vec<SavedSquad>,
    kinds_at_camp: usize,
    reports: Vec<Report>,
    /// The base's loot, and the text of a replay.
    raid: Option<(u32, String)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSquad {
    kind: String,
    level: i32,
    count: u32,
}

impl Expedition {
    pub fn to_ron(&self) -> String {
        let rules = Rules::built_in();
        let squad =
            |it: &Squad| SavedSquad { kind: rules[it.unit].name.clone(), level: it.grade.number(), count: it.count };
        to_ron(&ExpeditionFile {
            format: FORMAT,
            seed: self.seed,
            loot: self.loot,
            army: self.army.iter().map(squad).collect(),
            kinds_at_camp: self.kinds_at_camp,
            reports: self.reports.clone(),
            raid: self.raid.as_ref().map(|raid| (raid.loot, raid.so_far.to_ron())),
        })
    }

    pub fn parse(source: &Source, terms: Arc<Terms>) -> Result<Self, Error> {
        let reader = Reader::new(source);
        let file: ExpeditionFile = reader.derive(FileKind::Expedition, FORMAT).ok_or_else(|| reader.error())?;
        let figures = file.army.iter().map(|it| it.count).chain(file.reports.iter().map(|it| it.loot));
        let is_sound =
            figures.chain([file.loot]).chain(file.raid.iter().map(|(loot, _)| *loot)).all(|it| it <= LARGEST_FIGURE)
                && file.army.iter().all(|it| (1..=5).contains(&it.level))
                && file.reports.iter().all(|it| it.stars <= 3)
                && file.kinds_at_camp <= file.army.len()
                && file.army.len().max(file.reports.len()) <= 200;
        if !is_sound {
            return Err(Error::new(format!("{}: its figures are not those of any expedition", source.name())));
        }
        let squad = |it: SavedSquad| {
            Ok(Squad { unit: unit_named(&it.kind)?, grade: Grade::clamped(it.level), count: it.count })
        };
        let raid = |(loot, text): (u32, String)| {
            let so_far = Replay::parse(&Source::new(&format!("{} (its raid)", source.name()), &text))?;
            Ok::<_, Error>(RaidUnderWay { so_far: Arc::new(so_far), loot })
        };
        Ok(Self {
            terms,
            seed: file.seed,
            loot: file.loot,
            army: file.army.into_iter().map(squad).collect::<Result<_, Error>>()?,
            kinds_at_camp: file.kinds_at_camp,
            reports: file.reports,
            raid: file.raid.map(raid).transpose()?,
        })
    }
}
