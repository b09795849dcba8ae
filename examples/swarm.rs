//! 10,000 agents chase the pointer round walls, under the field's overlay. Click to build, and hold Space to scare them.
//!
//! `cargo run --release --example swarm`

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use flowraid::{
    field::{GridCosts, GridField},
    overlay::GridOverlay,
    plugin::{Goals, GridFieldPlugin, GridFieldSystems},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const CELL: f32 = 16.0;

#[derive(Component)]
struct Boid {
    place: Vec2,
    /// Its own speed and bias keep it from treading in the others' steps.
    speed: f32,
    bias: Rot2,
}

/// A second field, which leads away from the pointer.
#[derive(Resource, Default)]
struct Flight(Option<GridField>);

fn main() -> Result<AppExit> {
    let mut costs = GridCosts::open(80, 45)?.placed(Vec2::new(-640.0, -360.0), CELL)?;
    for cell in costs.cells().filter(|cell| cell.x % 12 == 10 && (cell.y + cell.x) % 22 > 6) {
        costs.set(cell, None);
    }
    Ok(App::new()
        .add_plugins((DefaultPlugins, EguiPlugin::default(), GridFieldPlugin::default()))
        .insert_resource(costs)
        .init_resource::<GridOverlay>()
        .init_resource::<Flight>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (point.before(GridFieldSystems), (scare, walk).chain().after(GridFieldSystems)))
        .add_systems(EguiPrimaryContextPass, draw)
        .run())
}

fn spawn(mut commands: Commands, costs: Res<GridCosts>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut boid = || Boid {
        place: Vec2::new(rng.random_range(-640.0..640.0), rng.random_range(-360.0..360.0)),
        speed: rng.random_range(40.0..140.0),
        bias: Rot2::degrees(rng.random_range(-60.0..60.0)),
    };
    let is_free = |boid: &Boid| costs.get(costs.cell_at(boid.place)).is_some();
    commands.spawn_batch(std::iter::repeat_with(&mut boid).filter(is_free).take(10_000).collect::<Vec<_>>());
    commands.spawn(Goals::at([costs.size() / 2]));
    commands.spawn(Camera2d);
}

fn point(
    window: Single<&Window>,
    mut egui: EguiContexts,
    mut costs: ResMut<GridCosts>,
    mut goals: Single<&mut Goals>,
) -> Result {
    let Some(pointer) = window.cursor_position() else { return Ok(()) };
    let cell = costs.cell_at((pointer - window.size() / 2.0) * Vec2::new(1.0, -1.0));
    let ctx = egui.ctx_mut()?;
    if ctx.input(|input| input.pointer.primary_down()) && !ctx.egui_wants_pointer_input() {
        costs.set(cell, None);
    }
    goals.set_if_neq(Goals::at(costs.nearest_open(cell)));
    Ok(())
}

fn scare(
    keys: Res<ButtonInput<KeyCode>>,
    costs: Res<GridCosts>,
    chase: Single<&GridField>,
    mut flight: ResMut<Flight>,
) -> Result {
    flight.0 = keys.pressed(KeyCode::Space).then(|| flight.0.take().unwrap_or_default());
    Ok(flight.0.as_mut().map_or(Ok(()), |field| field.rebuild(&costs, chase.refuges(1.2)))?)
}

fn walk(
    time: Res<Time>,
    costs: Res<GridCosts>,
    chase: Single<&GridField>,
    flight: Res<Flight>,
    mut boids: Query<&mut Boid>,
) {
    let field = flight.0.as_ref().unwrap_or(&chase);
    for mut boid in &mut boids {
        // One that has arrived, or has been built on, just drifts.
        let way = field.direction(boid.place).unwrap_or(boid.bias * Vec2::X);
        let stride = (boid.speed * time.delta_secs()).min(CELL / 2.0);
        let moves = [boid.bias * way, way].map(|way| boid.place + way * stride);
        boid.place = moves.into_iter().find(|&to| costs.get(costs.cell_at(to)).is_some()).unwrap_or(boid.place);
    }
}

fn draw(
    mut egui: EguiContexts,
    mut overlay: ResMut<GridOverlay>,
    chase: Single<&GridField>,
    flight: Res<Flight>,
    boids: Query<&Boid>,
) -> Result {
    let ctx = egui.ctx_mut()?;
    let screen = ctx.content_rect();
    let world = egui::Rect::from_center_size(egui::Pos2::ZERO, screen.size() * egui::vec2(1.0, -1.0));
    let to_screen = egui::emath::RectTransform::from_to(world, screen);
    overlay.show(ctx, flight.0.as_ref().unwrap_or(&chase), to_screen);
    let mut dots = egui::Mesh::default();
    for at in boids.iter().map(|boid| to_screen * egui::Pos2::from(boid.place.to_array())) {
        dots.add_colored_rect(
            egui::Rect::from_center_size(at, egui::Vec2::splat(2.5)),
            egui::Color32::from_rgb(255, 70, 50),
        );
    }
    ctx.layer_painter(egui::LayerId::background()).add(dots);
    Ok(())
}
