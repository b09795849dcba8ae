//! Paces a hidden window, and logs how long frames take when the program is run with `RUST_LOG=flowraid=debug`.

use std::time::{Duration, Instant};

use bevy::{diagnostic::FrameCount, prelude::*, window::WindowOccluded};

use crate::game::playback::Playback;

const PERIOD: Duration = Duration::from_secs(1);
/// Metal does not wait for the display while a window is covered, so its frames would run flat out.
const HIDDEN_FRAME: Duration = Duration::from_millis(50);

pub(super) fn plugin(app: &mut App) {
    let now = Instant::now();
    app.insert_resource(Timing { period_start: now, frame_start: now, work: Duration::ZERO, frames: 0 })
        .add_systems(First, |mut timing: ResMut<Timing>| timing.frame_start = Instant::now())
        .add_systems(Last, (log_frames, pace_while_hidden).chain());
}

#[derive(Resource)]
struct Timing {
    period_start: Instant,
    frame_start: Instant,
    /// The time from `First` to `Last`: input, ticks, layout and tessellation, but no rendering.
    work: Duration,
    frames: u32,
}

fn log_frames(
    mut timing: ResMut<Timing>,
    entities: Query<()>,
    playback: Option<Res<Playback>>,
    count: Res<FrameCount>,
) {
    // Rendering runs a frame behind, so by the third frame the first is on the screen.
    if count.0 == 2 {
        debug!("ready");
    }
    let work = timing.frame_start.elapsed();
    timing.work += work;
    timing.frames += 1;
    let elapsed = timing.period_start.elapsed();
    if elapsed >= PERIOD {
        let [frame, work] = [elapsed, timing.work].map(|total| total.as_secs_f64() * 1e3 / f64::from(timing.frames));
        let entities = entities.iter().count() + playback.map_or(0, |it| it.raid().entity_count());
        debug!("frames={} frame_ms={frame:.2} work_ms={work:.2} entities={entities}", timing.frames);
        *timing = Timing { period_start: Instant::now(), work: Duration::ZERO, frames: 0, ..*timing };
    }
}

fn pace_while_hidden(timing: Res<Timing>, mut changes: MessageReader<WindowOccluded>, mut is_hidden: Local<bool>) {
    *is_hidden = changes.read().last().map_or(*is_hidden, |change| change.occluded);
    if *is_hidden {
        std::thread::sleep(HIDDEN_FRAME.saturating_sub(timing.frame_start.elapsed()));
    }
}
