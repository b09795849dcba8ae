//! The map in the editor: the pointer's work on it, and drawing it.

use bevy_egui::egui::*;

use super::{
    Editor, EditorIo,
    toolbox::{Ghost, Tool},
};
use crate::{
    game::{
        hud::{
            Gestures, Touch,
            theme::{self, veil},
        },
        overlay::{self, GHOST},
        scene::{Art, Base, Framing, Place, Pose, Stage, draw_ranges, obstacle_colour, wall_sprites},
    },
    lattice::{Point, TileBox},
    level::{Clip, Lint, Symmetry},
    rules::Rules,
};

/// More circles than this at once would hide the map.
const MOST_RANGES: usize = 40;

pub(super) fn show(ui: &Ui, gestures: &Gestures, editor: &mut Editor, art: &mut Art, io: &mut EditorIo) {
    let ctx = ui.ctx();
    let size = editor.document.layout().size;
    editor.view.steer(gestures, Framing::whole(size), (4.0, 4.0), false, editor.toolbox.selection.is_empty());
    // Far outside the map, a stroke would be long for nothing.
    let view = editor.view;
    let limit = vec2(size.width as f32, size.height as f32) * 2.0 + Vec2::splat(8.0);
    let place = |at: Pos2| Place(view.place(at).0.clamp(Vec2::splat(-8.0), limit));
    for &touch in &gestures.touches {
        let outcome = match touch {
            Touch::Press(at) => {
                editor.toolbox.press(place(at), ctx.input(|input| input.modifiers.shift), &mut editor.document)
            }
            Touch::Release(at) => editor.toolbox.release(place(at), &mut editor.document),
            Touch::Move(at) => {
                editor.toolbox.drag_to(place(at), &mut editor.document);
                Ok(())
            }
        };
        outcome.unwrap_or_else(|misfit| io.outbox.say(misfit));
    }
    if gestures.response.secondary_clicked() {
        editor.toolbox.cancel();
    }
    let pointer = gestures.hover.or(ctx.pointer_latest_pos().filter(|_| editor.toolbox.is_dragging())).map(place);
    editor.overlay.probed = pointer.map(Place::point).filter(|&point| size.holds(point)).or(editor.overlay.probed);

    let mut stage = Stage::new(ui.painter(), view, art);
    draw_level(&mut stage, editor, io.rules.wall_cost, pointer.is_some());
    draw_hand(&mut stage, editor, pointer);
}

fn draw_level(
    stage: &mut Stage,
    editor: &mut Editor,
    wall_cost: Option<crate::lattice::WallCost>,
    is_pointed_at: bool,
) {
    let layout = editor.document.layout().clone();
    let rules = editor.document.rules().clone();
    let ctx = stage.painter.ctx().clone();
    let layers = editor.overlay.layers;
    let shows_zone = editor.inspector.shows_zone || editor.toolbox.tool == Tool::Zone;
    let opacity = if layers.numbers {
        GHOST
    } else if layers.fill == overlay::Fill::None {
        1.0
    } else {
        0.6
    };
    let base = Base { opacity, ..Base::planned(&layout, &rules) };
    if !layers.covers_ground() {
        editor.derived(&ctx, wall_cost).turf.draw(stage);
        base.draw_ground(stage);
    }
    editor.with_subject(&ctx, wall_cost, |overlay, subject, _| overlay.draw_under(stage, subject));
    if shows_zone {
        editor.derived(&ctx, wall_cost).turf.draw_zone(stage, 0.45);
    }
    layout.deploy.iter().for_each(|&area| stage.tiles(area, veil(theme::SKY, 0.12), (2.0, theme::SKY)));
    draw_yards(stage, &editor.analyst.news().yards);
    base.draw_upright(stage);
    stage.flush();
    let probes = is_pointed_at
        && editor.inspector.is_on_fields()
        && editor.toolbox.tool == Tool::Select
        && !editor.toolbox.is_dragging();
    editor.with_subject(&ctx, wall_cost, |overlay, subject, routes| {
        routes.iter().for_each(|route| overlay::route(stage, route, subject.layout, subject.rules, (2.0, theme::SKY)));
        if probes {
            overlay.draw_probe(stage, subject);
        }
        overlay.draw_over(stage, subject);
    });
}

/// Marks the points where troops could be deployed inside the walls.
fn draw_yards(stage: &Stage, yards: &[Point]) {
    let mut mesh = Mesh::default();
    for at in yards.iter().map(|&point| Place::from(point)).filter(|&at| stage.shows(at, 64.0)) {
        let first = mesh.vertices.len() as u32;
        for corner in stage.corners(at.offset(-0.38, -0.38), at.offset(0.38, 0.38)) {
            mesh.colored_vertex(corner, veil(Color32::from_rgb(255, 90, 200), 0.7));
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    stage.painter.add(mesh);
}

/// The mirror lines, the selection, and the ghost of what would be put down.
fn draw_hand(stage: &mut Stage, editor: &Editor, pointer: Option<Place>) {
    let toolbox = &editor.toolbox;
    let layout = editor.document.layout();
    let rules = editor.document.rules();
    let (width, height) = (layout.size.width as f32, layout.size.height as f32);
    let axes =
        [(Symmetry::X, [(width, 0.0), (width, 2.0 * height)]), (Symmetry::Y, [(0.0, height), (2.0 * width, height)])];
    for (_, ends) in axes.into_iter().filter(|(axis, _)| [*axis, Symmetry::Both].contains(&toolbox.symmetry)) {
        stage.painter.line_segment(ends.map(|(x, y)| stage.view.screen(Place::new(x, y))), (1.5, theme::SKY));
    }
    let selected = layout.copy(&toolbox.selection);
    if toolbox.symmetry != Symmetry::Off {
        outline(stage, &layout.copy(&(&toolbox.twins(&editor.document) - &toolbox.selection)), rules, theme::SKY);
    }
    outline(stage, &selected, rules, theme::GOLD);
    selected.buildings.iter().take(MOST_RANGES).for_each(|&placed| draw_ranges(stage, placed, rules));
    if let Some(area) = toolbox.marquee() {
        stage.tiles(area, veil(theme::GOLD, 0.15), (1.5, theme::GOLD));
    }
    let Some(pointer) = pointer else { return };
    let Some(Ghost { clip, outcome, .. }) = toolbox.ghost(pointer, &editor.document) else {
        let under = TileBox::spanning(pointer.tile(), pointer.tile());
        let colour = if toolbox.tool == Tool::Erase { theme::BAD } else { Color32::WHITE };
        let hovered = layout.copy(&layout.select(under, rules));
        outline(stage, &hovered, rules, colour);
        hovered.buildings.iter().for_each(|&placed| draw_ranges(stage, placed, rules));
        return stage.tiles(under, Color32::TRANSPARENT, (1.5, colour));
    };
    outline(stage, &clip, rules, if outcome.is_ok() { Color32::WHITE } else { theme::BAD });
    let tint = veil(if outcome.is_ok() { Color32::WHITE } else { theme::BAD }, 0.75);
    clip.buildings.iter().take(MOST_RANGES).for_each(|&placed| draw_ranges(stage, placed, rules));
    for placed in if stage.view.flat { &[][..] } else { &clip.buildings } {
        let (picture, size) = stage.art.of_building(&rules[placed.kind]);
        let pose = Pose { size, tint, ..Pose::at(placed.footprint(rules).centre()) };
        ["body", "aim2"].into_iter().for_each(|name| stage.put(picture.graded(name, placed.grade), pose));
    }
    for &(tile, kind) in clip.obstacles.iter().filter(|_| outcome.is_ok()) {
        stage.tiles(TileBox::of(tile), veil(obstacle_colour(kind), 0.7), Stroke::NONE);
    }
    let wall = stage.art.built_in("wall");
    let tiles = clip.selection();
    for &(tile, grade) in if stage.view.flat { &[][..] } else { &clip.walls } {
        let links = [tile.offset(1, 0), tile.offset(0, 1)].map(|next| tiles.contains(&next));
        wall_sprites(stage, wall, grade, links, Pose { tint, ..Pose::at(tile.centre()) });
    }
    stage.flush();
}

fn outline(stage: &Stage, clip: &Clip, rules: &Rules, colour: Color32) {
    for area in clip.areas(rules).filter(|area| stage.shows(area.min.centre().into(), 600.0)) {
        stage.tiles(area, veil(colour, 0.3), (1.5, colour));
    }
}

/// Says over the map that the solution is broken, and gives the first warning, whichever tab is open.
pub(super) fn banner(ctx: &Context, editor: &Editor) {
    let news = editor.analyst.news();
    let is_allowed = editor.document.layout().allow.contains(&Lint::BrokenSolution);
    let fault = news.solution_faults.as_ref().and_then(|it| it.first()).filter(|_| !is_allowed);
    let more = Some(news.warnings.len()).filter(|&count| count > 1).map(|count| format!(" (1 of {count} warnings)"));
    let warning = news.warnings.first().map(|first| (format!("{first}{}", more.unwrap_or_default()), theme::GOLD));
    let lines: Vec<_> = fault.map(|it| (it.clone(), theme::BAD)).into_iter().chain(warning).collect();
    if lines.is_empty() {
        return;
    }
    let map = editor.view.rect;
    let area =
        Area::new("warnings".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(map.center_bottom() - vec2(0.0, 8.0));
    area.interactable(false).show(ctx, |ui| {
        theme::card().show(ui, |ui| {
            for (line, colour) in lines {
                let width = (map.width() - 60.0).max(60.0);
                ui.label(ui.painter().layout(theme::sentence(&line), FontId::proportional(14.0), colour, width));
            }
        })
    });
}

pub(super) fn status_bar(ui: &mut Ui, editor: &Editor) {
    let layout = editor.document.layout();
    let rules = editor.document.rules();
    let mut parts = Vec::new();
    if let Some(point) = editor.overlay.probed.filter(|&point| layout.size.holds(point)) {
        let tile = point.tiles()[1];
        let under = layout.copy(&layout.select(TileBox::spanning(tile, tile), rules));
        parts.push(format!("Tile {tile}"));
        parts.extend(
            under
                .buildings
                .iter()
                .map(|it| format!("{}, level {}, at {}", rules[it.kind].label.title(), it.grade, it.at)),
        );
        parts.extend(under.walls.iter().map(|(_, grade)| format!("Wall, level {grade}")));
        parts.extend(under.obstacles.iter().map(|(_, kind)| format!("Obstacle: {}", kind.name())));
    }
    parts.extend(
        Some(editor.toolbox.selection.len()).filter(|&count| count > 0).map(|count| format!("{count} selected")),
    );
    let totals = format!(
        "Buildings: {}. Walls: {}",
        layout.structures(rules).count(),
        layout.walls.values().iter().flatten().count()
    );
    Panel::bottom("status").frame(theme::panel().inner_margin(Margin::symmetric(10, 2))).resizable(false).show(
        ui,
        |ui| {
            Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(parts.join("   ·   ")), |ui| ui.weak(totals));
        },
    );
}
