//! A troop's or spell's card.

use bevy_egui::egui::*;

use super::Art;
use crate::{
    game::hud::theme,
    level::Squad,
    rules::{Rules, Unit},
};

/// The usual size.
pub const CARD: Vec2 = vec2(72.0, 88.0);

#[derive(Clone, Copy)]
pub struct CardStyle {
    pub size: Vec2,
    /// The key that picks it.
    pub key: Option<Key>,
    pub is_chosen: bool,
    /// Whether a click on it would fire a hero's ability.
    pub has_ability: bool,
    /// Whether it can be had, and so is not greyed out for being empty.
    pub is_on_offer: bool,
}

impl Default for CardStyle {
    fn default() -> Self {
        Self { size: CARD, key: None, is_chosen: false, has_ability: false, is_on_offer: false }
    }
}

pub fn card(ui: &mut Ui, art: &mut Art, squad: Squad, rules: &Rules, look: CardStyle) -> Response {
    let CardStyle { size, key, is_chosen, has_ability, is_on_offer } = look;
    let is_spent = squad.count == 0 && !has_ability;
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    response.widget_info(|| WidgetInfo::new(WidgetType::Button));
    let painter = ui.painter();
    let unit = size.x / CARD.x;
    let fill = match squad.unit {
        _ if is_spent => Color32::from_gray(70),
        _ if has_ability => Color32::from_rgb(255, 176, 46),
        Unit::Troop(_) => Color32::from_rgb(118, 180, 232),
        Unit::Spell(_) => Color32::from_rgb(168, 132, 226),
    };
    let lit = if is_chosen {
        0.4
    } else if response.hovered() {
        0.2
    } else {
        0.0
    };
    painter.rect_filled(rect, 9.0, fill.lerp_to_gamma(Color32::WHITE, lit));
    let square = Rect::from_min_size(rect.min + vec2(3.0, 3.0), Vec2::splat(size.x - 6.0));
    art.portrait(
        painter,
        squad.unit,
        squad.grade,
        rules,
        square,
        if is_spent && !is_on_offer { Color32::from_gray(90) } else { Color32::WHITE },
    );
    let foot = rect.with_min_y(square.bottom() - 1.0);
    painter.rect_filled(foot, CornerRadius { sw: 9, se: 9, ..CornerRadius::ZERO }, theme::WELL);
    let count = if has_ability {
        "Use (H)".into()
    } else if squad.count < 100_000 {
        format!("×{}", squad.count)
    } else {
        format!("×{}k", squad.count / 1_000)
    };
    let ink = if is_spent { theme::FAINT } else { theme::TEXT };
    painter.text(
        foot.center() - vec2(0.0, 1.0),
        Align2::CENTER_CENTER,
        count,
        FontId::proportional((16.0 * unit).round()),
        ink,
    );
    let edge = if is_chosen { Stroke::new(3.5, theme::GOLD) } else { Stroke::new(2.0, theme::OUTLINE) };
    painter.rect_stroke(rect, 9.0, edge, StrokeKind::Inside);
    if let Some(key) = key {
        let badge = Rect::from_min_size(rect.min, Vec2::splat(18.0));
        painter.rect_filled(badge, CornerRadius { nw: 9, se: 7, ..CornerRadius::ZERO }, edge.color);
        let ink = if is_chosen { theme::OUTLINE } else { theme::TEXT };
        painter.text(badge.center(), Align2::CENTER_CENTER, key.name(), FontId::proportional(12.0), ink);
    }
    if squad.grade.number() > 1 {
        let corner = square.right_top() + vec2(-3.0, 0.0);
        theme::outlined(
            painter,
            corner,
            Align2::RIGHT_TOP,
            &format!("L{}", squad.grade),
            (12.0 * unit).round().max(10.0),
            theme::TEXT,
        );
    }
    response.on_hover_cursor(CursorIcon::PointingHand)
}
