//! The clicks and keys that are meant for the map, and not for a panel, a dialog or a text box.

use bevy_egui::egui::*;

fn is_behind_dialog(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.top_modal_layer().is_some())
}

/// The keys pressed for the game in this frame, in order. Ctrl+S gets through from a text box too.
pub fn presses(ctx: &Context) -> Vec<(Modifiers, Key)> {
    let (is_typing, is_blocked) = (ctx.egui_wants_keyboard_input(), is_behind_dialog(ctx));
    let press = |event: &Event| match *event {
        Event::Key { key, modifiers, pressed: true, .. } if !is_blocked && !modifiers.alt => Some((modifiers, key)),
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
    /// Whether keys held down are for the map.
    pub has_keys: bool,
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
        let has_keys = is_free && !ctx.egui_wants_keyboard_input();
        Self { touches, hover: ctx.pointer_hover_pos().filter(is_on_map), response, has_keys }
    }
}
