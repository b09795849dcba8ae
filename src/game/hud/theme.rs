//! One palette, one font and one set of shapes for every screen.

use std::sync::Arc;

use bevy_egui::egui::{self, *};

pub use crate::overlay::colours::{BAD, FAINT, GOLD, OUTLINE, SKY, TEXT, WELL, rgb, veil};

pub const PANEL: Color32 = Color32::from_rgb(35, 42, 62);
pub const GOOD: Color32 = Color32::from_rgb(118, 214, 90);
/// The ground beyond the map, which is the colour that the window is cleared to.
pub const MEADOW: Color32 = Color32::from_rgb(74, 140, 66);
const CONTROL: Color32 = Color32::from_rgb(60, 72, 104);

pub fn apply(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert("text".into(), Arc::new(FontData::from_static(notosans::BOLD_TTF)));
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "text".into());
    fonts.families.entry(FontFamily::Monospace).or_default().push("text".into());
    ctx.set_fonts(fonts);
    ctx.set_theme(Theme::Dark);
    // The window's size sets the zoom, and the keys for it belong to the map.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Heading, 22.0), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(13.0));
        style.spacing.item_spacing = vec2(7.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll = style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = WELL;
        visuals.window_stroke = Stroke::new(2.0, OUTLINE);
        visuals.window_corner_radius = 12.into();
        visuals.window_shadow = Shadow::NONE;
        visuals.popup_shadow = Shadow::NONE;
        visuals.weak_text_color = Some(FAINT);
        visuals.faint_bg_color = WELL;
        visuals.selection.bg_fill = Color32::from_rgb(44, 116, 200);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        let lit = CONTROL.lerp_to_gamma(Color32::WHITE, 0.18);
        let states = [
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
            (&mut widgets.open, lit),
        ];
        for (state, fill) in states {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.fg_stroke.color = TEXT;
            state.corner_radius = 4.into();
        }
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = CONTROL;
    });
}

/// A rounded plate that floats over the map.
pub fn card() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(2.0, OUTLINE)).corner_radius(12).inner_margin(Margin::symmetric(12, 8))
}

/// A panel along an edge of the window.
pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 7))
}

/// A [`card`] in the middle of what room there is, which scrolls if that is too little.
pub fn centred_card(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let room = ui.max_rect();
    Area::new(ui.id().with("centred")).pivot(Align2::CENTER_CENTER).fixed_pos(room.center()).show(ui.ctx(), |ui| {
        card().inner_margin(20).show(ui, |ui| {
            ui.set_width(width);
            let height = room.height() - 40.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
        })
    });
}

/// A question or a message in front of everything else.
pub fn dialog<T>(ctx: &Context, name: &str, contents: impl FnOnce(&mut Ui) -> T) -> ModalResponse<T> {
    Modal::new(Id::new(name))
        .frame(card().inner_margin(20))
        .backdrop_color(Color32::from_black_alpha(150))
        .show(ctx, contents)
}

/// Asks before something is given up, and gives the answer once there is one.
pub fn confirm(ctx: &Context, question: &str, detail: &str, deed: &str) -> Option<bool> {
    let dialog = dialog(ctx, question, |ui| {
        ui.heading(question);
        ui.label(detail);
        ui.horizontal(|ui| {
            [(deed, Tone::Danger), ("Cancel", Tone::Plain)].map(|(text, tone)| button(ui, text, tone).clicked())
        })
        .inner
    });
    let [is_sure, cancels] = dialog.inner;
    (is_sure || cancels || dialog.should_close()).then_some(is_sure)
}

/// Whether a key was pressed for the dialog that `ui` is in: freshly, and with no other dialog over it.
pub fn answered(ui: &Ui, key: Key) -> bool {
    let is_fresh =
        |event: &Event| matches!(event, Event::Key { key: it, pressed: true, repeat: false, .. } if *it == key);
    let is_on_top = ui.memory(|memory| memory.top_modal_layer()) == Some(ui.layer_id());
    is_on_top && ui.input_mut(|input| input.events.iter().any(is_fresh) && input.consume_key(Modifiers::NONE, key))
}

/// An error report, in columns that line up.
pub fn error_text(ui: &mut Ui, text: &str) {
    error_text_within(ui, text, ui.ctx().content_rect().height() * 0.5);
}

pub fn error_text_within(ui: &mut Ui, text: &str, height: f32) {
    let room = ui.ctx().content_rect().size();
    Frame::new().fill(WELL).corner_radius(8).inner_margin(10).show(ui, |ui| {
        let longest = text.lines().take(300).map(|line| line.chars().count()).max().unwrap_or(0);
        ui.set_width((longest as f32 * 7.9 + 12.0).min(room.x * 0.7).max(40.0));
        let area = ScrollArea::both().max_height(height);
        area.min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for line in text.lines().take(300) {
                let colour = if line.starts_with("error") {
                    BAD
                } else if line.contains("= help") {
                    SKY
                } else {
                    TEXT
                };
                let label = Label::new(RichText::new(line).monospace().color(colour));
                // A quoted line must stay above its marks; a sentence may wrap.
                ui.add(if line.contains(" |") { label.extend() } else { label.wrap() });
            }
        });
    });
}

/// A message with its first letter as a capital.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A section's title within a panel.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(title).color(GOLD).size(14.5));
}

/// Text with a dark edge, to read on any ground.
pub fn outlined(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(size), Color32::PLACEHOLDER);
    let rect = anchor.anchor_size(at, galley.size());
    let edge = (size / 14.0).clamp(1.0, 2.5);
    for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (0.0, 1.6)] {
        painter.galley(rect.min + vec2(x, y) * edge, galley.clone(), OUTLINE);
    }
    painter.galley(rect.min, galley, colour);
    rect
}

/// What a large button is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    /// The obvious next thing.
    Go,
    Plain,
    /// Gives something up.
    Danger,
}

/// A chunky button.
pub fn button(ui: &mut Ui, text: &str, tone: Tone) -> Response {
    let width = ui.painter().layout_no_wrap(text.into(), FontId::proportional(17.0), TEXT).size().x;
    sized_button(ui, text, tone, vec2((width + 36.0).max(110.0), 42.0))
}

pub fn sized_button(ui: &mut Ui, text: &str, tone: Tone, size: Vec2) -> Response {
    let (response, face) = slab(ui, tone, size);
    outlined(ui.painter(), face.center(), Align2::CENTER_CENTER, text, (size.y * 0.41).round(), Color32::WHITE);
    response
}

/// The body of a chunky button, and the face on which to draw its label.
pub fn slab(ui: &mut Ui, tone: Tone, size: Vec2) -> (Response, Rect) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    // This is also what gives it its sound.
    response.widget_info(|| WidgetInfo::new(WidgetType::Button));
    let colour = match tone {
        Tone::Go => Color32::from_rgb(247, 160, 34),
        Tone::Plain => Color32::from_rgb(58, 128, 214),
        Tone::Danger => Color32::from_rgb(214, 74, 64),
    };
    let colour =
        colour.lerp_to_gamma(Color32::WHITE, if response.hovered() || response.has_focus() { 0.16 } else { 0.0 });
    let radius = (size.y * 0.25).min(12.0);
    let depth = if response.is_pointer_button_down_on() { 1.0 } else { size.y * 0.09 };
    let face = rect.shrink(2.0).with_max_y(rect.max.y - 2.0 - depth);
    let painter = ui.painter();
    painter.rect(rect, radius, colour.lerp_to_gamma(OUTLINE, 0.45), Stroke::new(2.0, OUTLINE), StrokeKind::Inside);
    painter.rect_filled(face, radius - 2.0, colour);
    painter.rect_filled(
        face.shrink(2.5).with_max_y(face.center().y),
        radius - 4.0,
        colour.lerp_to_gamma(Color32::WHITE, 0.15),
    );
    (response.on_hover_cursor(egui::CursorIcon::PointingHand), face)
}
