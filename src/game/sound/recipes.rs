//! What each effect is made of. They are short, and soft in the treble, since a raid plays hundreds.

use super::{
    Cue,
    synth::{Layer, Timbre::*, hiss, pitch, tone},
};
use crate::rules::Sound;

fn thump(from: f32, length: f32) -> Layer {
    tone(Sine, from, from * 0.4, length)
}

/// A struck bar, so many semitones above middle C.
fn bell(semitones: i32, delay: f32, length: f32) -> [Layer; 2] {
    let pitch = pitch(semitones);
    [tone(Sine, pitch, pitch, length), tone(Sine, pitch * 3.0, pitch * 3.0, length * 0.35).at(0.2)]
        .map(|it| it.after(delay))
}

fn brass(semitones: i32, delay: f32, length: f32) -> Layer {
    tone(Saw, pitch(semitones), pitch(semitones), length).muffled(1_900.0, 700.0).swelling(0.025).after(delay)
}

/// Bells one after another.
fn run_of(notes: &[i32], gap: f32, length: f32) -> Vec<Layer> {
    notes.iter().enumerate().flat_map(|(nth, &note)| bell(note, nth as f32 * gap, length)).collect()
}

/// Stones that tumble after a crash.
fn rubble(count: u8, over: f32) -> impl Iterator<Item = Layer> {
    (1..=count).map(move |nth| {
        let wobble = (f32::from(nth) * 0.618).fract();
        hiss(900.0 + 1_100.0 * wobble, 300.0, 0.09)
            .at(0.9 - 0.6 * f32::from(nth) / f32::from(count))
            .after(over * (f32::from(nth) + wobble) / f32::from(count))
    })
}

fn of_kind(sound: Sound) -> Vec<Layer> {
    match sound {
        Sound::Sword => vec![
            hiss(3_000.0, 900.0, 0.06),
            tone(Triangle, 1_180.0, 1_120.0, 0.13).at(0.3),
            tone(Sine, 1_730.0, 1_700.0, 0.09).at(0.15),
            thump(240.0, 0.07).at(0.5),
        ],
        Sound::Punch => vec![thump(170.0, 0.18), hiss(1_100.0, 250.0, 0.1).at(1.2)],
        Sound::Hammer => {
            vec![thump(260.0, 0.12), tone(Triangle, 540.0, 500.0, 0.14).at(0.45), hiss(2_000.0, 500.0, 0.05)]
        }
        Sound::Dagger => {
            vec![hiss(1_200.0, 3_200.0, 0.05).swelling(0.02), tone(Triangle, 820.0, 640.0, 0.06).at(0.4).after(0.025)]
        }
        Sound::Bow => {
            vec![tone(Triangle, 430.0, 250.0, 0.09).at(0.6), hiss(2_600.0, 1_100.0, 0.13).swelling(0.02).at(0.7)]
        }
        Sound::Fire => {
            vec![hiss(500.0, 1_700.0, 0.26).swelling(0.04), tone(Saw, 150.0, 260.0, 0.2).muffled(500.0, 800.0).at(0.2)]
        }
        Sound::Cannon => vec![thump(150.0, 0.24), hiss(1_700.0, 200.0, 0.2).at(1.5)],
        Sound::Mortar => vec![tone(Sine, 110.0, 260.0, 0.16), hiss(700.0, 250.0, 0.14)],
        Sound::Rocket => vec![
            hiss(600.0, 2_600.0, 0.32).swelling(0.03),
            tone(Saw, 220.0, 620.0, 0.28).muffled(900.0, 1_500.0).at(0.15),
        ],
        Sound::Zap => vec![
            tone(Saw, 980.0, 180.0, 0.13).muffled(2_800.0, 1_200.0),
            tone(Saw, 92.0, 86.0, 0.15).muffled(1_600.0, 800.0).at(0.5),
        ],
        Sound::Blast => vec![thump(130.0, 0.42), hiss(2_200.0, 130.0, 0.5).at(2.2)],
        Sound::Spring => {
            vec![tone(Triangle, 150.0, 760.0, 0.3), tone(Triangle, 158.0, 810.0, 0.3).at(0.6), thump(220.0, 0.06)]
        }
        Sound::Chime => run_of(&[12, 16, 19], 0.06, 0.36),
        Sound::Thunder => {
            vec![hiss(4_200.0, 900.0, 0.12).at(1.3), hiss(1_300.0, 90.0, 0.95).at(2.5).after(0.04), thump(100.0, 0.6)]
        }
        Sound::Frost => {
            [run_of(&[31, 26, 29, 24, 19], 0.045, 0.3), vec![hiss(3_600.0, 1_500.0, 0.5).swelling(0.04).at(0.7)]]
                .concat()
        }
        Sound::Roar => {
            [98.0, 104.0, 147.0].map(|it| tone(Saw, it, it * 1.5, 0.6).muffled(400.0, 1_500.0).swelling(0.05)).into()
        }
        Sound::Leap => vec![tone(Sine, 260.0, 620.0, 0.16), tone(Sine, 390.0, 930.0, 0.24).after(0.12)],
        Sound::Horn => vec![brass(-5, 0.0, 0.2), brass(0, 0.16, 0.5)],
    }
}

/// A footfall and a call of two notes, which differ with the troop's weapon.
fn deployment(sound: Sound) -> Vec<Layer> {
    let (first, rise) = [(0, 5), (-5, 7), (2, -5), (7, 5), (4, 3), (-3, 12), (0, -7)][sound as usize % 7];
    let timbre = if sound as usize / 7 == 1 { Sine } else { Triangle };
    let call = |note: i32, length| tone(timbre, pitch(note - 1), pitch(note), length).swelling(0.008).at(0.6);
    vec![thump(200.0, 0.07), call(first, 0.07), call(first + rise, 0.12).after(0.055)]
}

/// A cue's layers, and its loudness as a root mean square. What is rarer and matters more is louder.
pub(super) fn of(cue: Cue) -> (Vec<Layer>, f32) {
    match cue {
        Cue::Blow(sound) => (of_kind(sound), 0.075),
        Cue::Burst(sound) => (of_kind(sound), 0.15),
        Cue::Deploy(sound) => (deployment(sound), 0.11),
        Cue::Splash => (vec![thump(120.0, 0.2), hiss(1_200.0, 150.0, 0.24).at(1.8)], 0.085),
        Cue::TroopLost => (vec![tone(Triangle, 400.0, 170.0, 0.15).swelling(0.008)], 0.055),
        Cue::WallFell => ([thump(170.0, 0.15)].into_iter().chain(rubble(4, 0.22)).collect(), 0.11),
        Cue::BuildingFell => {
            ([thump(120.0, 0.4), hiss(1_600.0, 150.0, 0.55).at(1.8)].into_iter().chain(rubble(7, 0.5)).collect(), 0.15)
        }
        Cue::HallFell => {
            let crashes = [thump(110.0, 0.7), thump(90.0, 0.9).after(0.22), hiss(2_000.0, 90.0, 1.4).at(2.2)];
            (crashes.into_iter().chain(rubble(14, 1.1)).collect(), 0.2)
        }
        Cue::Loot => (run_of(&[23, 28], 0.055, 0.16), 0.055),
        Cue::Star => (run_of(&[7, 12, 16, 19], 0.075, 0.6), 0.16),
        Cue::Victory => {
            let call = [brass(0, 0.0, 0.2), brass(4, 0.15, 0.2), brass(7, 0.3, 0.3), brass(4, 0.52, 0.16)];
            let chord = [0, 7, 12, 16].map(|note| brass(note, 0.66, 1.3).at(0.55));
            // A drum roll leaves room for the last star.
            let roll = (0..5_u8).map(|nth| thump(150.0, 0.12).at(0.4).after(0.1 * f32::from(nth)));
            (call.into_iter().chain(chord).map(|layer| layer.after(layer.delay + 0.5)).chain(roll).collect(), 0.15)
        }
        Cue::Defeat => {
            (vec![brass(-1, 0.0, 0.4), brass(-3, 0.35, 0.4), brass(-8, 0.7, 1.1), brass(-15, 0.7, 1.1).at(0.6)], 0.13)
        }
        Cue::Button => (vec![tone(Sine, 620.0, 480.0, 0.055), hiss(2_000.0, 800.0, 0.025).at(0.4)], 0.06),
        Cue::Refusal => {
            (vec![tone(Triangle, 190.0, 170.0, 0.09), tone(Triangle, 150.0, 130.0, 0.12).after(0.09)], 0.08)
        }
    }
}
