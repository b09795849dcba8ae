//! The clicks and keys that are meant for the map, and not for a panel, a dialog or a text box.

use bevy_egui::egui::*;

const DIGITS: [Key; 10] =
    [Key::Num0, Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// A key with this system's modifier for commands, as it is shown.
pub fn shortcut(keys: &str) -> String {
    format!("{} {keys}", if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" })
}

pub fn is_behind_dialog(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.top_modal_layer().is_some())
}

/// The keys pressed for the game in this frame, in order. Saving gets through from a text box too.
///
/// A digit goes by its place, since some layouts have other signs there, and any other key by what is on it.
pub fn presses(ctx: &Context) -> Vec<(Modifiers, Key)> {
    if is_behind_dialog(ctx) {
        return Vec::new();
    }
    let is_typing = ctx.egui_wants_keyboard_input();
    let press = |event: &Event| match *event {
        // On macOS, Ctrl is not the command key and gives no command.
        Event::Key { modifiers, .. } if modifiers.alt || (modifiers.ctrl && !modifiers.command) => None,
        Event::Key { key, physical_key, modifiers, pressed: true, .. } => {
            Some((modifiers, physical_key.filter(|place| DIGITS.contains(place)).unwrap_or(key)))
        }
        _ => None,
    };
    let is_for_game = |&(modifiers, key): &(Modifiers, Key)| !is_typing || (modifiers.command && key == Key::S);
    ctx.input(|input| input.events.iter().filter_map(press).filter(is_for_game).collect())
}

/// How often a key was pressed for the game, with no modifier but perhaps Shift.
pub fn times_pressed(ctx: &Context, key: Key) -> usize {
    presses(ctx).into_iter().filter(|&(modifiers, it)| it == key && !modifiers.command).count()
}

pub fn pressed(ctx: &Context, key: Key) -> bool {
    times_pressed(ctx, key) > 0
}

/// Where the keys that are down would pan. The letters are those in the places of W, A, S and D.
#[derive(Clone, Copy, Default)]
pub struct PanKeys {
    pub letters: Vec2,
    pub arrows: Vec2,
}

impl PanKeys {
    pub(super) fn store(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
    }
}

/// Whether the latest scrolling came by the pixel, as from a trackpad, and not by a wheel's notches.
fn is_trackpad(ctx: &Context) -> bool {
    let unit = |event: &Event| if let Event::MouseWheel { unit, .. } = event { Some(*unit) } else { None };
    let latest = ctx.input(|input| input.events.iter().filter_map(unit).next_back());
    ctx.data_mut(|data| {
        let known = data.get_temp_mut_or(Id::NULL, MouseWheelUnit::Line);
        *known = latest.unwrap_or(*known);
        *known == MouseWheelUnit::Point
    })
}

/// Something that the main button did on the map.
#[derive(Clone, Copy, PartialEq)]
pub enum Touch {
    Press(Pos2),
    /// The pointer moved, whether or not a button is down.
    Move(Pos2),
    Release(Pos2),
}

/// What the pointer did on the map in this frame.
pub struct Gestures {
    /// In order, so that none is lost however slow the frame.
    pub touches: Vec<Touch>,
    /// Where the pointer is, if it is over the map.
    pub hover: Option<Pos2>,
    pub response: Response,
    pub pan_keys: PanKeys,
    /// How far scrolling moved the map, in screen points.
    pub slide: Vec2,
    /// The factor by which the wheel or a pinch enlarged it.
    pub zoom: f32,
}

impl Gestures {
    /// Takes what room the panels have left as the map.
    pub fn of_rest(ui: &mut Ui) -> Self {
        let rect = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(
            Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.0))),
            Sense::CLICK | Sense::DRAG,
        );
        let ctx = ui.ctx();
        let is_free = !is_behind_dialog(ctx) && !Popup::is_any_open(ctx);
        let is_on_map = |at: &Pos2| {
            is_free && rect.contains(*at) && ctx.layer_id_at(*at).is_none_or(|it| it.order == Order::Background)
        };
        let touch = |event: Event| match event {
            Event::PointerButton { button: PointerButton::Primary, pressed: true, pos, .. } => {
                Some(pos).filter(is_on_map).map(Touch::Press)
            }
            Event::PointerButton { button: PointerButton::Primary, pos, .. } => Some(Touch::Release(pos)),
            Event::PointerMoved(pos) => Some(Touch::Move(pos)),
            _ => None,
        };
        let touches = ctx.input(|input| input.events.clone()).into_iter().filter_map(touch).collect();
        let hover = ctx.pointer_hover_pos().filter(is_on_map);
        let is_commanding = ctx.input(|input| input.modifiers.ctrl || input.modifiers.command);
        let has_keys = is_free && !ctx.egui_wants_keyboard_input() && !is_commanding;
        let pan_keys = ctx.data(|data| data.get_temp(Id::NULL)).filter(|_| has_keys).unwrap_or_default();
        let (scroll, pinch) = ctx.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        let (slide, zoom) = match (hover, is_trackpad(ctx)) {
            (None, _) => (Vec2::ZERO, 1.0),
            (Some(_), true) => (scroll, pinch),
            (Some(_), false) => (vec2(scroll.x, 0.0), pinch * (scroll.y * 0.003).exp()),
        };
        Self { touches, hover, response, pan_keys, slide, zoom }
    }
}
