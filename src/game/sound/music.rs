//! Two quiet loops, each a melody over chords, written in semitones from middle C.

use super::synth::{Layer, RATE, Timbre::*, hiss, pitch, tone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tune {
    Menu,
    Raid,
}

/// The root mean square of a whole loop, well under that of any effect.
const LOUDNESS: f32 = 0.035;
/// In a melody, an eighth in which no note starts.
const X: i32 = i32::MIN;

/// A chord from its root up, and the melody over it in eighths.
type Bar = ([i32; 3], [i32; 8]);

const MENU: [Bar; 8] = [
    ([-12, -5, 4], [7, X, X, 4, 7, X, 12, X]),
    ([-15, -8, 0], [9, X, X, X, 4, X, X, X]),
    ([-19, -12, -3], [5, X, 9, X, 12, X, 9, 7]),
    ([-17, -10, -1], [7, X, X, X, X, X, 2, 4]),
    ([-12, -5, 4], [7, X, X, 4, 7, X, 14, X]),
    ([-15, -8, 0], [12, X, X, 9, X, X, 7, X]),
    ([-19, -12, -3], [5, X, 4, X, 2, X, X, 4]),
    ([-17, -10, 2], [2, X, X, X, X, X, X, X]),
];

const RAID: [Bar; 8] = [
    ([-22, -15, -7], [2, X, X, 5, X, X, 4, X]),
    ([-22, -15, -7], [2, X, -3, X, X, X, X, X]),
    ([-26, -19, -10], [5, X, X, 9, X, X, 7, X]),
    ([-24, -17, -8], [4, X, 0, X, X, X, X, X]),
    ([-22, -15, -7], [2, X, X, 5, X, X, 9, X]),
    ([-19, -12, -3], [12, X, 9, X, X, X, 7, 5]),
    ([-17, -10, -2], [7, X, X, 5, X, X, 2, X]),
    ([-15, -8, 1], [4, X, X, X, -3, X, X, X]),
];

impl Tune {
    fn eighth(self) -> f32 {
        match self {
            Self::Menu => 0.36,
            Self::Raid => 0.27,
        }
    }

    /// Every note, with its time from the start. The second time round the melody rests, so that it wears less.
    fn score(self) -> Vec<(f32, Layer)> {
        let eighth = self.eighth();
        let note = |timbre, semitones, length: f32| tone(timbre, pitch(semitones), pitch(semitones), length * eighth);
        let bars = if self == Self::Menu { MENU } else { RAID };
        let mut score = Vec::new();
        for (nth, ([root, fifth, top], melody)) in bars.into_iter().chain(bars).enumerate() {
            let mut add = |beat: usize, layer: Layer| score.push(((8 * nth + beat) as f32 * eighth, layer));
            for (beat, semitones) in melody.into_iter().enumerate().filter(|&(_, it)| it != X && nth < bars.len()) {
                add(beat, note(Triangle, semitones, 4.0).swelling(0.02).muffled(2_000.0, 700.0).at(0.6));
            }
            [fifth, top]
                .into_iter()
                .for_each(|it| add(0, note(Saw, it, 11.0).swelling(0.6).muffled(600.0, 400.0).at(0.2)));
            if self == Self::Menu {
                add(0, note(Sine, root, 8.0).swelling(0.03).at(0.6));
                (0..8).for_each(|beat| {
                    add(beat, note(Sine, [root, fifth, top, fifth][beat % 4] + 12, 2.5).swelling(0.008).at(0.25))
                });
            } else {
                [0, 2, 3, 4, 6, 7].into_iter().for_each(|beat| {
                    add(
                        beat,
                        note(Saw, root + 12 * i32::from(beat % 4 == 3), 0.9)
                            .swelling(0.008)
                            .muffled(700.0, 250.0)
                            .at(0.55),
                    )
                });
                [0, 3, 4].into_iter().for_each(|beat| add(beat, tone(Sine, 120.0, 50.0, 0.22).at(0.7)));
                [2, 6].into_iter().for_each(|beat| add(beat, hiss(1_800.0, 600.0, 0.09).at(0.45)));
            }
        }
        score
    }

    /// One time round. What rings on past the end is heard at the start, so the loop has no seam.
    pub(super) fn render(self) -> Vec<f32> {
        let sample = |seconds: f32| (seconds * RATE as f32) as usize;
        let mut samples = vec![0.0; sample(2.0 * 64.0 * self.eighth())];
        let mut rendered: Vec<(Layer, Vec<f32>)> = Vec::new();
        for (time, layer) in self.score() {
            let place = rendered.iter().position(|(known, _)| *known == layer).unwrap_or_else(|| {
                rendered.push((layer, layer.render()));
                rendered.len() - 1
            });
            let (before, after) = samples.split_at_mut(sample(time));
            after.iter_mut().chain(before).zip(&rendered[place].1).for_each(|(sum, sample)| *sum += sample);
        }
        let power = samples.iter().map(|it| f64::from(it * it)).sum::<f64>() / samples.len() as f64;
        samples.into_iter().map(|sample| sample * LOUDNESS / power.sqrt() as f32).collect()
    }
}
