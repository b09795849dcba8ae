//! Choosing a level of the campaign.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::*;

use super::{Exhibit, Gallery, body, header};
use crate::game::{
    hud::{
        RootUi, WindowTitle,
        theme::{self, MEADOW},
    },
    messages::{Go, LevelChoice, Outbox, RaidRequest},
    scene::{Art, View, icons},
    storage::SavedProgress,
};

const GAP: f32 = 14.0;

pub(super) fn show(
    mut ui: ResMut<RootUi>,
    progress: Res<SavedProgress>,
    mut art: ResMut<Art>,
    mut title: ResMut<WindowTitle>,
    mut outbox: Outbox,
    mut gallery: ResMut<Gallery>,
) {
    let exhibits = gallery.exhibits(ui.ctx());
    let total: u32 = exhibits.iter().map(|it| u32::from(it.stars(&progress))).sum();
    let next = exhibits.iter().position(|it| it.stars(&progress) == 0);
    let bar = header(&mut ui, &mut title, &mut outbox, "Campaign");
    let tally = format!("{total} of {}", 3 * exhibits.len());
    let tally = theme::outlined(
        ui.painter(),
        bar.right_center() - vec2(20.0, 0.0),
        Align2::RIGHT_CENTER,
        &tally,
        22.0,
        theme::TEXT,
    );
    art.icon(ui.painter(), "star", tally.left_center() - vec2(22.0, 0.0), 32.0);
    title.0 = format!("Campaign: {total} stars");
    body(&mut ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let columns = ((ui.available_width() + GAP) / (215.0 + GAP)).clamp(1.0, 5.0) as usize;
            let width = ((ui.available_width() + GAP) / columns as f32 - GAP).max(60.0).floor();
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for (row, exhibits) in exhibits.chunks(columns).enumerate() {
                ui.horizontal(|ui| {
                    for (index, exhibit) in (row * columns..).zip(exhibits) {
                        if card(ui, &mut art, exhibit, exhibit.stars(&progress), index + 1, next == Some(index), width)
                        {
                            outbox.go(Go::Play(RaidRequest::of(LevelChoice::Campaign(exhibit.level.source.clone()))));
                        }
                    }
                });
            }
        });
    });
}

fn card(ui: &mut Ui, art: &mut Art, exhibit: &Exhibit, stars: u8, number: usize, is_next: bool, width: f32) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.6 + 56.0), Sense::click());
    if ui.is_rect_visible(rect) {
        let painter = ui.painter();
        let picture = rect.shrink(6.0).with_max_y(rect.bottom() - 56.0);
        let edge = if response.hovered() || response.has_focus() {
            Color32::WHITE
        } else if is_next {
            theme::GOLD
        } else {
            theme::OUTLINE
        };
        painter.rect(rect, 12.0, theme::PANEL, (3.0, edge), StrokeKind::Inside);
        painter.rect_filled(picture, 7.0, MEADOW);
        exhibit.draw(painter, View::showing(picture, exhibit.level.layout.size, 1.4), art);
        let name = format!("{number}. {}", exhibit.level.title());
        painter.text(
            picture.center_bottom() + vec2(0.0, 14.0),
            Align2::CENTER_CENTER,
            name,
            FontId::proportional(15.5),
            theme::TEXT,
        );

        icons::stars(painter, art, rect.center_bottom() - vec2(0.0, 18.0), 22.0, stars.into());
    }
    response.on_hover_cursor(CursorIcon::PointingHand).clicked()
}
