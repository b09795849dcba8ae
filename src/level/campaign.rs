//! A campaign is a folder of levels, in the order of their names. The one that ships is compiled in.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use super::MAX_TITLE;
use crate::source::{Error, Source, resolved, shown};

const SHIPPED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/levels.rs"));
/// How the names of the other RON files in a campaign's folder end.
const NOT_LEVELS: [&str; 3] = [".rules.ron", ".plan.ron", ".replay.ron"];
/// The most levels in a folder.
pub const MAX_LEVELS: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Campaign {
    pub title: String,
    pub levels: Vec<Entry>,
}

/// One level of a campaign, which may or may not load.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its file's name, less `.ron`.
    pub stem: String,
    /// What the player's stars are kept under. It leaves out a leading number, so that levels can be put in another order.
    pub key: String,
    text: Text,
}

#[derive(Clone, Debug)]
enum Text {
    Shipped(&'static str),
    File(PathBuf),
}

impl Entry {
    /// Its text as it is now.
    pub fn read(&self) -> Result<Source, Error> {
        match &self.text {
            Text::Shipped(text) => Ok(Source::new(&self.stem, text)),
            Text::File(path) => Source::read_named(path, "ron"),
        }
    }

    pub fn path(&self) -> Option<&PathBuf> {
        if let Text::File(path) = &self.text { Some(path) } else { None }
    }
}

impl Campaign {
    pub fn shipped() -> Self {
        Self::new(
            "Campaign".into(),
            "",
            SHIPPED.iter().map(|&(stem, text)| (stem.into(), Text::Shipped(text))).collect(),
        )
    }

    /// Lists a folder's levels, without reading them.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let fault = |cause| Error::io("read the folder", folder, &cause);
        let mut files = Vec::new();
        for entry in fs::read_dir(folder).map_err(fault)? {
            let path = entry.map_err(fault)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            // Editors and macOS leave hidden files beside the real ones.
            let is_level = name.ends_with(".ron") && !name.starts_with('.') && name != "rules.ron";
            if is_level && !NOT_LEVELS.iter().any(|end| name.ends_with(end)) && !path.is_dir() {
                files.push((path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), Text::File(path)));
            }
            if files.len() > MAX_LEVELS {
                return Err(Error::new(format!("{}: past the limit of 10,000 levels in a folder", folder.display())));
            }
        }
        if files.is_empty() {
            let rule = "a level is a .ron file whose name does not end in .rules.ron, .plan.ron or .replay.ron";
            return Err(Error::new(format!("{}: this folder holds no level; {rule}", folder.display())));
        }
        files.sort_by(|(a, _), (b, _)| {
            alphanumeric_sort::compare_str(a.to_lowercase(), b.to_lowercase()).then(a.cmp(b))
        });
        let whole = resolved(folder);
        let title = shown(&whole.file_name().unwrap_or(whole.as_os_str()).to_string_lossy(), MAX_TITLE);
        Ok(Self::new(title, &format!("{}/", whole.display()), files))
    }

    fn new(title: String, key_prefix: &str, files: Vec<(String, Text)>) -> Self {
        let mut uses: HashMap<String, usize> = HashMap::new();
        files.iter().for_each(|(stem, _)| *uses.entry(without_number(stem).into()).or_default() += 1);
        let entry = |(stem, text): (String, Text)| {
            let name = Some(without_number(&stem)).filter(|&name| !name.is_empty() && uses[name] == 1);
            Entry { key: format!("{key_prefix}{}", name.unwrap_or(&stem)), stem, text }
        };
        Self { title, levels: files.into_iter().map(entry).collect() }
    }

    /// The place of the level that a path names, with any number or none, if there is no such file.
    pub fn position_of(&self, path: &Path) -> Option<usize> {
        let name = path.to_str().filter(|_| !path.exists())?;
        let name = name.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '-');
        self.levels.iter().position(|level| without_number(&level.stem) == name)
    }
}

fn without_number(stem: &str) -> &str {
    stem.trim_start_matches(|letter: char| letter.is_ascii_digit() || "-_. ".contains(letter))
}

/// Each shipped level in playing order, named by its file: `01-first-raid`.
pub fn levels() -> Vec<Source> {
    SHIPPED.iter().map(|(name, text)| Source::new(name, text)).collect()
}

/// What commands call a shipped level: its name without the number.
pub fn key(level: &Source) -> &str {
    without_number(level.name())
}

/// The shipped level that a path names, if there is no such file.
pub fn named_by(path: &Path) -> Option<Source> {
    let shipped = Campaign::shipped();
    shipped.levels[shipped.position_of(path)?].read().ok()
}
