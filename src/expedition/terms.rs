//! An expedition's prices and rewards.

use serde::Deserialize;

use crate::source::{Error, FileKind, Reader, Source};

/// `assets/expedition.ron` says what each means.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub loot: u32,
    pub army: Vec<(String, u32)>,
    pub defeats: usize,
    pub troop_price: [u32; 5],
    pub spell_price: [u32; 5],
    pub level_price: [u32; 4],
    pub kind_price: u32,
    pub kind_housing: u32,
    pub kinds_on_offer: usize,
    pub stages: Vec<Stage>,
    pub star_score: u32,
    pub fortress_score: u32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub threat: u32,
    pub size: i32,
    pub difficulty: u8,
    pub loot: u32,
}

impl Terms {
    pub fn built_in() -> Self {
        Self::parse(&Source::new("built-in terms", include_str!("../../assets/expedition.ron")))
            .expect("the built-in terms are valid")
    }

    pub fn parse(source: &Source) -> Result<Self, Error> {
        let reader = Reader::new(source);
        reader.derive(FileKind::Expedition, 1).ok_or_else(|| reader.error())
    }
}
