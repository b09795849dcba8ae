//! The panel that chooses a field and its layers, and takes it away as a picture or as text.

use bevy_egui::egui::*;

use super::{Fill, Overlay, Subject, fill};
use crate::{
    game::{hud::theme, messages::Outbox},
    inspect::{describe_targets, field_table},
    level::MAX_TITLE,
    overlay::{marks::contour_interval, panels::legend},
    picture::{Scale, WALL, field_png},
    rules::Hits,
    source::{Output, shown, slug, write_atomic},
};

const FILLS: [(Fill, &str); 6] = [
    (Fill::Distance, "Heat map"),
    (Fill::Destination, "Leads to"),
    (Fill::Regions, "Regions"),
    (Fill::Coverage(Hits::Ground), "Ground fire"),
    (Fill::Coverage(Hits::Air), "Air fire"),
    (Fill::None, "Plain"),
];

/// The form in which a field is saved.
#[derive(Clone, Copy)]
pub(super) enum Export {
    Picture,
    Text,
}

impl Overlay {
    /// Whose field, and which layers.
    pub fn layer_panel(&mut self, ui: &mut Ui, subject: &Subject) {
        let shown = self.troop(subject.rules);
        ui.horizontal(|ui| {
            let chase =
                subject.chases.iter().find(|(chase, _)| Some(*chase) == self.chase).map(|(_, name)| name.clone());
            let shown = shown.filter(|_| chase.is_none());
            let name = chase.or(shown.map(|kind| subject.rules[kind].label.title())).unwrap_or_default();
            ComboBox::from_id_salt("field").selected_text(name).width(112.0).height(400.0).show_ui(ui, |ui| {
                for (kind, rule) in subject.rules.troops().filter(|(_, rule)| !rule.weapon.heals()) {
                    if ui.selectable_label(shown == Some(kind), rule.label.title()).clicked() {
                        self.set_troop(kind, subject.rules);
                    }
                }
                for (chase, name) in subject.chases {
                    ui.selectable_value(&mut self.chase, Some(*chase), name);
                }
            });
            ui.add(
                Label::new(RichText::new(format!("to {}", describe_targets(subject.lookup.targets))).small().weak())
                    .truncate(),
            );
        });
        let layers = &mut self.layers;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().button_padding.x = 2.0;
            ui.columns(3, |columns| {
                for (nth, (fill, name)) in FILLS.into_iter().enumerate() {
                    columns[nth % 3].radio_value(&mut layers.fill, fill, RichText::new(name).size(12.5));
                }
            });
        });
        self.legend(ui);
        let layers = &mut self.layers;
        let switches = [
            (&mut layers.numbers, "Numbers", None, "The distance at each point; zoom in for all of them"),
            (&mut layers.arrows, "Arrows", None, "The step that a troop takes"),
            (&mut layers.contours, "Contours", None, "Lines of equal distance"),
            (&mut layers.goals, "Goals", Some(fill::GOAL), "The points to attack from"),
            (
                &mut layers.obstacles,
                "Walls",
                Some(theme::rgb(WALL)),
                "Wall points and bodies; close up, a wall's cost is under its distance",
            ),
            (
                &mut layers.changes,
                "Changed",
                Some(fill::CHANGED),
                "The points that the latest change of terrain gave another value",
            ),
            (&mut layers.ranges, "Ranges", Some(theme::BAD), "How far each defence shoots; blue for air alone"),
        ];
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.columns(3, |columns| {
                for (nth, (switch, name, colour, tip)) in switches
                    .into_iter()
                    .filter(|it| it.2 != Some(fill::CHANGED) || subject.changed.is_some())
                    .enumerate()
                {
                    columns[nth % 3]
                        .checkbox(switch, RichText::new(name).size(12.5).color(colour.unwrap_or(theme::TEXT)))
                        .on_hover_text(tip);
                }
            });
        });
    }

    /// What the fill's colours mean.
    pub fn legend(&self, ui: &mut Ui) {
        let Some(picture) = &self.picture else { return };
        let most = picture.most;
        match self.layers.fill {
            Fill::Distance if self.layers.contours => {
                let contours = contour_interval(picture.distances.largest);
                legend(ui, Scale::Distance, "0, at a goal", &format!("contours every {contours}; {most}"));
            }
            Fill::Distance => legend(ui, Scale::Distance, "0, at a goal", &most.to_string()),
            Fill::Coverage(_) => legend(ui, Scale::Amount, "Damage a second", &format!("{most:.0}")),
            Fill::Amounts => {
                legend(ui, Scale::Amount, self.amounts.as_ref().map_or("", |it| it.1), &format!("{most:.2}"))
            }
            Fill::Destination => _ = ui.weak("Points of one colour lead to one building."),
            Fill::Regions => _ = ui.weak(format!("{} enclosed; the border's is grey.", most - 1.0)),
            Fill::None => {}
        }
    }

    /// Watching the field fill, and taking it away.
    pub fn tools_panel(&mut self, ui: &mut Ui, subject: &Subject, outbox: &mut Outbox) {
        ui.horizontal(|ui| {
            if ui.button("Watch it fill").on_hover_text("See the distances spread outward from the goals").clicked() {
                self.wave = Some(0.0);
                self.wave_runs = true;
                self.layers.fill = Fill::Distance;
            }
            let mut part = self.wave.unwrap_or(1.0);
            ui.spacing_mut().slider_width = ui.available_width() - 4.0;
            if ui.add(Slider::new(&mut part, 0.0..=1.0).show_value(false)).changed() {
                self.wave = Some(part).filter(|&part| part < 1.0);
                self.wave_runs = false;
            }
        });
        let noun = self.troop(subject.rules).map(|kind| subject.rules[kind].label.noun()).unwrap_or_default();
        ui.horizontal(|ui| {
            for (export, label, extension) in [(Export::Picture, "Save PNG", "png"), (Export::Text, "Save text", "txt")]
            {
                if ui.button(label).clicked() {
                    self.export.ask(export, "Save the field", Some(&format!("{}-field.{extension}", slug(&noun))));
                }
            }
            if ui.button("Copy text").clicked() {
                ui.ctx().copy_text(field_table(subject.lookup.field));
                outbox.say("The field is on the clipboard");
            }
        });
        if let Some((export, path)) = self.export.show(ui.ctx()) {
            let bytes = match export {
                Export::Picture => {
                    field_png(&subject.lookup, &format!("{}: the {noun} field", shown(&subject.layout.name, MAX_TITLE)))
                }
                Export::Text => Ok((field_table(subject.lookup.field) + "\n").into_bytes()),
            };
            match Output::plain(&path).check().and(bytes).and_then(|bytes| write_atomic(&path, &bytes)) {
                Ok(()) => outbox.say(format!("Saved {}", path.display())),
                Err(error) => outbox.error(error),
            }
        }
    }
}
