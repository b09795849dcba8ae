//! Borrows the system's fonts for letters that the built-in ones lack.

use std::{collections::HashSet, sync::Arc};

use ab_glyph::{Font, FontRef};
use bevy::prelude::{App, IntoScheduleConfigs, Local, Res};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{
    Context, FontData, FontFamily, LayerId, Shape,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

use super::{Paint, RootUi};

pub(super) fn plugin(app: &mut App) {
    let cover = |ui: Res<RootUi>, mut fallbacks: Local<Fallbacks>| fallbacks.cover_frame(ui.ctx());
    app.add_systems(EguiPrimaryContextPass, cover.in_set(Paint::Finish));
}

/// Whether a font can draw a letter. One of bitmaps, as emoji fonts often are, lists letters that egui cannot draw.
fn draws(font: &[u8], index: u32, letter: char) -> bool {
    FontRef::try_from_slice_and_index(font, index).is_ok_and(|font| {
        let glyph = font.glyph_id(letter);
        glyph.0 != 0 && (letter.is_whitespace() || font.outline(glyph).is_some())
    })
}

#[derive(Default)]
struct Fallbacks {
    /// Scanned only when first needed, since that takes a while.
    system: Option<fontdb::Database>,
    borrowed: Vec<fontdb::ID>,
    tried: HashSet<char>,
}

impl Fallbacks {
    /// Makes sure that, from the next frame, all text drawn in this one shows properly if any installed font can show it.
    fn cover_frame(&mut self, ctx: &Context) {
        let layers: Vec<_> = ctx.memory(|memory| memory.layer_ids().chain([LayerId::background()]).collect());
        let mut unusual = String::new();
        ctx.graphics(|graphics| {
            let shapes = layers.into_iter().filter_map(|layer| graphics.get(layer)).flat_map(|list| list.all_entries());
            let texts =
                shapes.filter_map(|it| if let Shape::Text(text) = &it.shape { Some(text.galley.text()) } else { None });
            unusual.extend(texts.filter(|text| !text.is_ascii()));
        });
        self.cover(ctx, &unusual);
    }

    fn cover(&mut self, ctx: &Context, text: &str) {
        for letter in text.chars().filter(|&it| !it.is_ascii() && self.tried.insert(it)) {
            let knows_it = |font: &Arc<FontData>| draws(&font.font, font.index, letter);
            if ctx.fonts(|fonts| fonts.definitions().font_data.values().any(knows_it)) {
                continue;
            }
            let system = self.system.get_or_insert_with(|| {
                let mut system = fontdb::Database::new();
                system.load_system_fonts();
                system
            });
            let upright = system.faces().filter(|face| face.style == fontdb::Style::Normal).map(|face| face.id);
            let mut candidates = self.borrowed.iter().copied().chain(upright);
            let found = candidates
                .find(|&id| system.with_face_data(id, |data, index| draws(data, index, letter)) == Some(true));
            let Some(id) = found.filter(|id| !self.borrowed.contains(id)) else { continue };
            self.borrowed.push(id);
            system.with_face_data(id, |data, index| {
                let families = [FontFamily::Proportional, FontFamily::Monospace];
                let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
                ctx.add_font(FontInsert::new(
                    &format!("{id}"),
                    FontData { index, ..FontData::from_owned(data.into()) },
                    families.into(),
                ));
            });
            ctx.request_repaint();
        }
    }
}
