//! The mix, rendered with no device.

use std::{convert::Infallible, time::Duration};

use flowraid::{
    analysis::Attacker,
    game::parts::{Cue, Mixer, Note, Request, Tune},
    progress::Volumes,
    raid::Raid,
};
use kira::backend::{Backend, Renderer};

use crate::maps;

const RATE: usize = 48_000;

struct Tape(Option<Renderer>);

impl Backend for Tape {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE as u32))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

struct Studio {
    mixer: Mixer<Tape>,
    frames: Vec<[f32; 2]>,
}

impl Studio {
    fn new() -> Self {
        let Ok(mixer) = Mixer::new(());
        Self { mixer, frames: Vec::new() }
    }

    fn send(&mut self, request: Request) {
        self.mixer.handle(request, Duration::from_secs_f64(self.frames.len() as f64 / RATE as f64));
    }

    /// Lets time pass, and returns what was heard.
    fn record(&mut self, seconds: f64) -> &[[f32; 2]] {
        let first = self.frames.len();
        self.frames.resize(first + (seconds * RATE as f64) as usize, [0.0; 2]);
        let renderer = self.mixer.device().0.as_mut().unwrap();
        renderer.on_start_processing();
        renderer.process(self.frames[first..].as_flattened_mut(), 2);
        &self.frames[first..]
    }
}

fn peak(frames: &[[f32; 2]]) -> f32 {
    frames.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn decibels(frames: &[[f32; 2]]) -> f32 {
    10.0 * (frames.as_flattened().iter().map(|it| it * it).sum::<f32>() / (2 * frames.len()) as f32).log10()
}

/// A click is a corner in the wave, which shows in its second difference.
fn sharpest_corner(frames: &[[f32; 2]]) -> f32 {
    frames.windows(3).map(|it| (it[0][0] - 2.0 * it[1][0] + it[2][0]).abs()).fold(0.0, f32::max)
}

#[test]
fn each_effect_starts_at_once_is_soon_over_and_has_no_click() {
    let mut studio = Studio::new();
    for cue in Cue::all() {
        studio.send(Request::Play(cue.into()));
        let heard = studio.record(3.0);
        let is_audible = |frame: &[f32; 2]| frame[0].abs() > 0.005;
        let [first, last] = [heard.iter().position(is_audible), heard.iter().rposition(is_audible)].map(Option::unwrap);
        let longest = if matches!(cue, Cue::Victory | Cue::Defeat) { 2.6 } else { 1.6 };
        assert!(first < RATE / 50 && (last as f64) < longest * RATE as f64, "{cue:?} from {first} to {last}");
        assert!(
            peak(heard) < 0.7 && sharpest_corner(heard) < 0.12,
            "{cue:?}: {} {}",
            peak(heard),
            sharpest_corner(heard)
        );
    }
}

#[test]
fn a_raid_at_any_speed_is_about_as_loud_and_never_clips() {
    let loudness = [(1, 100), (1, 80), (16, 80)].map(|(speed, volume)| {
        let mut studio = Studio::new();
        studio.send(Request::Volumes(Volumes { effects: volume, music: volume, muted: false }));
        studio.send(Request::Music(Some(Tune::Raid)));
        let mut raid = Raid::new(maps::shipped("the-citadel"), 0).unwrap();
        let mut attacker = Attacker::new(&mut raid);
        while !raid.is_over() && raid.now().seconds() < 50.0 {
            attacker.step(&mut raid);
            let notes = raid.events().iter().flat_map(|&event| Note::of_event(event, &raid, |_| 0.0));
            notes.flatten().for_each(|note| studio.send(Request::Play(note)));
            studio.record(0.05 / f64::from(speed));
        }
        assert!(peak(&studio.frames) < 0.9 && sharpest_corner(&studio.frames) < 0.2, "{}", peak(&studio.frames));
        decibels(&studio.frames[studio.frames.len() / 4..])
    });
    assert!(
        loudness.iter().all(|it| (-28.0..-15.0).contains(it)) && (loudness[1] - loudness[2]).abs() < 5.0,
        "{loudness:?}"
    );
}

#[test]
fn a_sound_is_panned_the_music_loops_without_a_seam_and_mute_is_silent() {
    let mut studio = Studio::new();
    studio.send(Request::Play(Note { pan: -1.0, ..Cue::WallFell.into() }));
    let heard = studio.record(1.0);
    let side = |nth: usize| heard.iter().map(|frame| frame[nth].abs()).sum::<f32>();
    assert!(side(0) > 1.8 * side(1));
    for tune in [Tune::Menu, Tune::Raid] {
        studio.send(Request::Music(Some(tune)));
        let heard = studio.record(50.0);
        assert!(sharpest_corner(heard) < 0.01, "{tune:?}: {}", sharpest_corner(heard));
        assert!(heard.chunks(2 * RATE).skip(1).all(|part| (-44.0..-28.0).contains(&decibels(part))));
    }
    studio.send(Request::Volumes(Volumes { muted: true, ..Volumes::default() }));
    studio.record(0.5);
    studio.send(Request::Play(Cue::Star.into()));
    assert_eq!(peak(studio.record(1.0)), 0.0);
}
