//! The field debugger as an egui widget, for any game's [`GridField`]. It needs the `overlay` feature.

pub(crate) mod colours;
mod ground;
pub(crate) mod marks;
pub(crate) mod panels;
mod probe;

use bevy::prelude::Resource;
use bevy_egui::egui::{emath::RectTransform, *};

use self::ground::{Ground, Lens};
use crate::{field::GridField, picture::Scale};

/// What a [`GridOverlay`] draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layers {
    /// Colours by distance. Without it, only walls, dear ground and cut-off cells are coloured.
    pub heat: bool,
    pub numbers: bool,
    pub arrows: bool,
    pub contours: bool,
    /// Of the colours, from 0 to 1.
    pub opacity: f32,
}

impl Default for Layers {
    fn default() -> Self {
        Self { heat: true, numbers: true, arrows: false, contours: true, opacity: 1.0 }
    }
}

/// Draws a field over the game, and explains the cell under the pointer. Keep it from one frame to the next.
///
/// `to_screen` maps any rectangle of the world to where it is on the screen, upside down if the world's y is up.
#[derive(Resource, Default)]
pub struct GridOverlay {
    pub layers: Layers,
    ground: Option<Ground>,
    /// The place in the world that was last under the pointer, and whether the world's y is up the screen.
    probed: Option<(bevy::math::Vec2, bool)>,
}

impl GridOverlay {
    /// All of it: the layers behind the rest of the interface, and the panel in a window of its own.
    pub fn show(&mut self, ctx: &Context, field: &GridField, to_screen: RectTransform) {
        let pointer =
            ctx.pointer_hover_pos().filter(|&at| ctx.layer_id_at(at).is_none_or(|it| it.order == Order::Background));
        self.paint(&ctx.layer_painter(LayerId::background()), field, to_screen, pointer);
        Window::new("Flow field").default_width(300.0).resizable(false).show(ctx, |ui| self.panel(ui, field));
    }

    /// The layers, within the painter's clip, and the route from the pointer.
    pub fn paint(&mut self, painter: &Painter, field: &GridField, to_screen: RectTransform, pointer: Option<Pos2>) {
        let Some(lens) = Lens::new(field, to_screen, painter.clip_rect()) else { return };
        let ground = Ground::refreshed(self.ground.take(), painter.ctx(), &lens, self.layers.heat);
        ground.paint(painter, &lens, self.layers);
        self.ground = Some(ground);
        if let Some(Pos2 { x, y }) = pointer.map(|at| to_screen.inverse() * at) {
            self.probed = Some(((x, y).into(), to_screen.scale().y < 0.0));
        }
        if let Some((place, _)) = self.probed {
            probe::paint(painter, &lens, field.cell_at(place));
        }
    }

    /// The switches, the legend and the probe.
    pub fn panel(&mut self, ui: &mut Ui, field: &GridField) {
        let layers = &mut self.layers;
        ui.columns(2, |columns| {
            columns[0].checkbox(&mut layers.heat, "Heat map");
            columns[1].checkbox(&mut layers.contours, "Contours");
            columns[0].checkbox(&mut layers.numbers, "Numbers").on_hover_text("Distances, to the nearest cell");
            columns[1].checkbox(&mut layers.arrows, "Arrows");
        });
        ui.add(Slider::new(&mut layers.opacity, 0.0..=1.0).show_value(false).text("Opacity"));
        if let Some((least, most)) = self.ground.as_ref().and_then(|ground| ground.range).filter(|_| layers.heat) {
            panels::legend(ui, Scale::Distance, &format!("{least:.0}, the least in view"), &format!("{most:.0}"));
        }
        if let Some(problem) = field.problem() {
            ui.colored_label(colours::BAD, format!("Last rebuild: {problem}."));
        }
        match self.probed {
            Some((place, is_y_up)) => probe::explain(ui, field, field.cell_at(place), is_y_up),
            None => _ = ui.weak("Hover over the map to see a cell's distance, its neighbours and the route from it."),
        }
    }
}
