//! The SVG pictures, built in or beside the rules, and their poses. `docs/art.md` has the format.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::platform::collections::HashMap;
use bevy_egui::egui::{Color32, Context, Mesh, Painter, Pos2, Rect, vec2};

use super::atlas::{Atlas, Cut, Drawing};
use crate::{
    art::ArtFile,
    rules::{BuildingRule, Grade, Look, Rules, Tint, Unit, built_in_art},
    source::{Error, Source},
};

/// One SVG file, as one kind wears it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Picture {
    file: u16,
    tint: Option<Tint>,
}

/// One pose of a picture, at one level.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sprite {
    picture: Picture,
    pose: &'static str,
    grade: Grade,
}

impl Picture {
    pub fn pose(self, pose: &'static str) -> Sprite {
        self.graded(pose, Grade::default())
    }

    pub fn graded(self, pose: &'static str, grade: Grade) -> Sprite {
        Sprite { picture: self, pose, grade }
    }
}

fn drawing(file: &ArtFile, sprite: Sprite) -> Option<Drawing> {
    let tree = file.pose(sprite.pose, sprite.grade)?;
    let size = tree.size();
    let [left, top, width, _] = file.view_box.unwrap_or([size.width() / -2.0, -size.height(), size.width(), 0.0]);
    Drawing::new(tree, vec2(left, top), width, sprite.picture.tint)
}

#[derive(bevy::prelude::Resource)]
pub struct Art {
    /// Where to look for the pictures of a replay's rules.
    folder: PathBuf,
    files: Vec<ArtFile>,
    names: HashMap<Look, Option<Picture>>,
    drawings: HashMap<Sprite, Option<Arc<Drawing>>>,
    atlas: Atlas<Sprite>,
    errors: Vec<Error>,
}

impl Art {
    pub fn new(folder: Option<&Path>) -> Self {
        let folder = folder.unwrap_or(".".as_ref()).into();
        Self {
            folder,
            files: Vec::new(),
            names: HashMap::new(),
            drawings: HashMap::new(),
            atlas: Atlas::default(),
            errors: Vec::new(),
        }
    }

    /// Has every picture read again, since the rules that name them have changed.
    pub fn forget_files(&mut self) {
        *self = Self::new(Some(&self.folder));
    }

    pub fn begin_frame(&mut self, ctx: &Context) {
        self.atlas.begin_frame(ctx);
    }

    /// Whether every sprite in the last frame was as sharp as it should be.
    pub fn is_sharp(&self) -> bool {
        self.atlas.is_sharp()
    }

    /// What went wrong with the rules' own pictures since this was last asked.
    pub fn take_errors(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.errors)
    }

    fn find(&mut self, look: &Look) -> Option<Picture> {
        if let Some(&known) = self.names.get(look) {
            return known;
        }
        let file = match look {
            Look::File(path, _) if path.is_absolute() => {
                ArtFile::read(path).map_err(|error| self.errors.push(error)).ok()
            }
            // A replay carries no art, so it is no fault if that is not at hand.
            Look::File(name, _) => ArtFile::read(&self.folder.join(name)).ok(),
            Look::BuiltIn(name) => built_in_art(name).and_then(|text| ArtFile::parse(&Source::new(name, text)).ok()),
        };
        let picture = file.map(|file| {
            self.files.push(file);
            Picture { file: self.files.len() as u16 - 1, tint: None }
        });
        self.names.insert(look.clone(), picture);
        picture
    }

    /// One of the game's own pictures.
    pub fn built_in(&mut self, name: &'static str) -> Picture {
        self.find(&Look::BuiltIn(name)).expect("the built-in art is complete")
    }

    /// A troop's or spell's picture.
    pub fn of_unit(&mut self, unit: Unit, rules: &Rules) -> Picture {
        let stand_in = if matches!(unit, Unit::Troop(_)) { "troop" } else { "spell" };
        let picture =
            rules[unit].art.as_ref().and_then(|look| self.find(look)).unwrap_or_else(|| self.built_in(stand_in));
        Picture { tint: rules[unit].tint, ..picture }
    }

    /// A building's picture, and the factor that fits it to the footprint.
    pub fn of_building(&mut self, rule: &BuildingRule) -> (Picture, f32) {
        let tint = rule.label.tint;
        let name = match &rule.label.art {
            Some(Look::BuiltIn(name)) => name,
            Some(file) if let Some(picture) = self.find(file) => return (Picture { tint, ..picture }, 1.0),
            _ if rule.trap().is_some() => "trap",
            _ => "building",
        };
        let built_in = Rules::built_in();
        let model = built_in.buildings().find(|(_, it)| it.label.name == name);
        let drawn_for = model.map_or(if name == "trap" { 1 } else { 3 }, |(_, it)| it.size);
        (Picture { tint, ..self.built_in(name) }, rule.size as f32 / drawn_for as f32)
    }

    pub fn muzzle(&self, picture: Picture) -> f32 {
        self.files[picture.file as usize].muzzle
    }

    /// A sprite's pixels, sharp at `pixels` for each of its own.
    pub(super) fn cut(&mut self, ctx: &Context, sprite: Sprite, pixels: f32) -> Option<Cut> {
        let files = &self.files;
        let drawings = &mut self.drawings;
        let drawing = || {
            drawings
                .entry(sprite)
                .or_insert_with(|| drawing(&files[sprite.picture.file as usize], sprite).map(Arc::new))
                .clone()
        };
        self.atlas.cut(ctx, sprite, pixels, drawing)
    }

    /// Draws a sprite in the interface, with its anchor at `at`.
    pub fn paint(&mut self, painter: &Painter, sprite: Sprite, at: Pos2, scale: f32, tint: Color32) {
        let Some(cut) = self.cut(painter.ctx(), sprite, scale * painter.pixels_per_point()) else { return };
        let mut mesh = Mesh::with_texture(cut.texture);
        mesh.add_rect_with_uv((cut.rect * scale).translate(at.to_vec2()), cut.uv, tint);
        painter.add(mesh);
    }

    /// Draws one of the built-in icons.
    pub fn icon(&mut self, painter: &Painter, name: &'static str, centre: Pos2, size: f32) {
        let sprite = self.built_in("icons").pose(name);
        self.paint(painter, sprite, centre, size / 100.0, Color32::WHITE);
    }

    /// Draws a troop's or spell's portrait in a square.
    pub fn portrait(
        &mut self,
        painter: &Painter,
        unit: Unit,
        grade: Grade,
        rules: &Rules,
        square: Rect,
        tint: Color32,
    ) {
        let sprite = self.of_unit(unit, rules).graded("portrait", grade);
        self.paint(&painter.with_clip_rect(square), sprite, square.center_bottom(), square.width() / 100.0, tint);
    }

    /// Draws a whole building in a square.
    pub fn miniature(&mut self, painter: &Painter, rule: &BuildingRule, grade: Grade, square: Rect) {
        let (picture, _) = self.of_building(rule);
        let sprites = ["body", "aim3"].map(|pose| picture.graded(pose, grade));
        let cuts = sprites.into_iter().filter_map(|sprite| self.cut(painter.ctx(), sprite, 0.25));
        let Some(bounds) = cuts.map(|cut| cut.rect).reduce(Rect::union) else { return };
        let scale = (square.size() / bounds.size()).min_elem();
        for sprite in sprites {
            self.paint(painter, sprite, square.center() - bounds.center().to_vec2() * scale, scale, Color32::WHITE);
        }
    }
}
