//! Decides which notes are heard, and mixes them.

use std::{collections::HashMap, time::Duration};

use kira::{
    AudioManager, AudioManagerSettings, Decibels, Frame, Tween,
    backend::Backend,
    effect::compressor::CompressorBuilder,
    sound::static_sound::{StaticSoundData, StaticSoundHandle},
    track::MainTrackBuilder,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Cue, Note, Tune, recipes, synth};
use crate::progress::Volumes;

/// With this many effects sounding, the din of the fight gives way. With twice as many, all but the tunes do.
const VOICES: usize = 6;
/// The least seconds between two of one cue, drawn afresh each time, since an even beat would be a buzz.
const DIN_GAP: std::ops::Range<f32> = 0.09..0.26;
const OTHER_GAP: std::ops::Range<f32> = 0.06..0.12;
/// How much of the way to one side a sound at the window's edge goes.
const WIDTH: f32 = 0.65;

#[derive(Clone, Copy, Debug)]
pub enum Request {
    Play(Note),
    Music(Option<Tune>),
    Volumes(Volumes),
}

pub struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    effects: HashMap<Cue, StaticSoundData>,
    tunes: HashMap<Tune, StaticSoundData>,
    music: Option<(Tune, StaticSoundHandle)>,
    volumes: Volumes,
    /// When each cue may next be played.
    free_at: HashMap<Cue, Duration>,
    /// When each effect that is sounding ends.
    voices: Vec<Duration>,
    rng: Xoshiro256PlusPlus,
}

fn sound_of(samples: Vec<f32>) -> StaticSoundData {
    let frames = samples.into_iter().map(Frame::from_mono).collect();
    StaticSoundData { sample_rate: synth::RATE, frames, settings: Default::default(), slice: None }
}

/// The ear follows the square of a slider better than the slider itself.
fn decibels(percent: u8) -> Decibels {
    Decibels((40.0 * (f32::from(percent) / 80.0).log10()).max(Decibels::SILENCE.0))
}

fn over(seconds: f32) -> Tween {
    Tween { duration: Duration::from_secs_f32(seconds), ..Tween::default() }
}

impl<B: Backend> Mixer<B> {
    /// Opens a device, and makes the sounds.
    pub fn new(device: B::Settings) -> Result<Self, B::Error> {
        let limiter = CompressorBuilder::new()
            .threshold(-14.0)
            .ratio(6.0)
            .attack_duration(Duration::from_millis(1))
            .release_duration(Duration::from_millis(180));
        let manager = AudioManager::new(AudioManagerSettings {
            main_track_builder: MainTrackBuilder::new().with_effect(limiter),
            backend_settings: device,
            capacities: Default::default(),
            internal_buffer_size: 128,
        })?;
        let effect = |cue| {
            let (layers, loudness) = recipes::of(cue);
            (cue, sound_of(synth::render(&layers, loudness)))
        };
        Ok(Self {
            manager,
            effects: Cue::all().map(effect).collect(),
            tunes: [Tune::Menu, Tune::Raid].map(|tune| (tune, sound_of(tune.render()).loop_region(..))).into(),
            music: None,
            volumes: Volumes::default(),
            free_at: HashMap::new(),
            voices: Vec::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
        })
    }

    pub fn device(&mut self) -> &mut B {
        self.manager.backend_mut()
    }

    /// `now` is on any clock that keeps real time. Once a device has gone its queue fills, and requests are dropped.
    pub fn handle(&mut self, request: Request, now: Duration) {
        match request {
            Request::Play(note) => self.play(note, now),
            Request::Music(tune) if tune == self.music.as_ref().map(|(playing, _)| *playing) => {}
            Request::Music(tune) => {
                if let Some((_, mut old)) = self.music.take() {
                    old.stop(over(0.8));
                }
                let volume = self.music_volume();
                let start = |tune| {
                    Some((tune, self.manager.play(self.tunes[&tune].volume(volume).fade_in_tween(over(0.8))).ok()?))
                };
                self.music = tune.and_then(start);
            }
            Request::Volumes(volumes) => {
                self.volumes = volumes;
                let volume = self.music_volume();
                if let Some((_, music)) = &mut self.music {
                    music.set_volume(volume, over(0.1));
                }
            }
        }
    }

    fn music_volume(&self) -> Decibels {
        decibels(if self.volumes.muted { 0 } else { self.volumes.music })
    }

    fn play(&mut self, Note { cue, pan, pitch }: Note, now: Duration) {
        self.voices.retain(|&end| now < end);
        let has_voice = cue.is_musical() || self.voices.len() < if cue.is_din() { VOICES } else { 2 * VOICES };
        if self.volumes.muted || !has_voice || self.free_at.get(&cue).is_some_and(|&free| now < free) {
            return;
        }
        let gap = self.rng.random_range(if cue.is_din() { DIN_GAP } else { OTHER_GAP });
        self.free_at.insert(cue, now + Duration::from_secs_f32(gap));
        let pitch = pitch * if cue.is_musical() { 1.0 } else { self.rng.random_range(0.9..1.11) };
        // The more there is going on, the softer each new thing is, which keeps the whole about as loud.
        let crowding = if cue.is_musical() { 0.0 } else { 0.55 * self.voices.len() as f32 };
        let sound = &self.effects[&cue];
        self.voices.push(now + sound.duration().div_f32(pitch));
        let volume = decibels(self.volumes.effects).0 - crowding;
        let _ = self
            .manager
            .play(sound.playback_rate(f64::from(pitch)).panning(WIDTH * pan.clamp(-1.0, 1.0)).volume(volume));
    }
}
