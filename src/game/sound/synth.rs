//! Turns a recipe into samples.

use fundsp::prelude32::{AudioUnit, Wave, lfo, lowpass_q, noise, saw, sine, triangle};

/// Nothing here has anything to say above 10 kHz.
pub(super) const RATE: u32 = 24_000;
/// Seconds over which the end of a layer is faded, so that it does not click.
const TAIL: f32 = 0.012;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timbre {
    Sine,
    Triangle,
    Saw,
    Noise,
}

/// One voice of a sound: a wave that glides through a low-pass filter, and dies away. Times are in seconds.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layer {
    pub timbre: Timbre,
    /// In hertz, at the start and the end.
    pub pitch: (f32, f32),
    pub cutoff: (f32, f32),
    pub delay: f32,
    pub attack: f32,
    pub length: f32,
    pub gain: f32,
}

pub(super) const fn tone(timbre: Timbre, from: f32, to: f32, length: f32) -> Layer {
    Layer { timbre, pitch: (from, to), cutoff: (3_500.0, 2_000.0), delay: 0.0, attack: 0.004, length, gain: 1.0 }
}

/// Noise whose filter glides between two frequencies.
pub(super) const fn hiss(from: f32, to: f32, length: f32) -> Layer {
    Layer { cutoff: (from, to), ..tone(Timbre::Noise, 1.0, 1.0, length) }
}

impl Layer {
    pub const fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    pub const fn swelling(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    pub const fn at(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    pub const fn muffled(self, from: f32, to: f32) -> Self {
        Self { cutoff: (from, to), ..self }
    }

    /// Its samples from when it starts.
    pub fn render(self) -> Vec<f32> {
        let glide =
            move |(from, to): (f32, f32)| lfo(move |time: f32| from * (to / from).powf((time / self.length).min(1.0)));
        let filter = lowpass_q(0.8);
        let cutoff = glide(self.cutoff);
        let mut unit: Box<dyn AudioUnit> = match self.timbre {
            Timbre::Sine => Box::new((glide(self.pitch) >> sine() | cutoff) >> filter),
            Timbre::Triangle => Box::new((glide(self.pitch) >> triangle() | cutoff) >> filter),
            Timbre::Saw => Box::new((glide(self.pitch) >> saw() | cutoff) >> filter),
            Timbre::Noise => Box::new((noise() | cutoff) >> filter),
        };
        let wave = Wave::render(RATE.into(), self.length.into(), &mut *unit);
        let shaped = |(nth, sample): (usize, &f32)| {
            let time = nth as f32 / RATE as f32;
            let decay = (1.0 - (time - self.attack).max(0.0) / (self.length - self.attack)).powi(2);
            sample * self.gain * (time / self.attack).min(1.0) * decay * ((self.length - time) / TAIL).min(1.0)
        };
        wave.channel(0).iter().enumerate().map(shaped).collect()
    }
}

/// The layers together, scaled so that their loudest twentieth of a second has this root mean square.
pub(super) fn render(layers: &[Layer], loudness: f32) -> Vec<f32> {
    let mut samples = Vec::new();
    for layer in layers {
        let first = (layer.delay * RATE as f32) as usize;
        let own = layer.render();
        samples.resize(samples.len().max(first + own.len()), 0.0);
        samples[first..].iter_mut().zip(own).for_each(|(sum, sample)| *sum += sample);
    }
    let window = RATE as usize / 20;
    let power = samples
        .chunks(window)
        .map(|part| part.iter().map(|it| it * it).sum::<f32>() / window as f32)
        .fold(0.0, f32::max);
    samples.into_iter().map(|sample| sample * loudness / power.sqrt()).collect()
}

/// The pitch so many semitones above middle C.
pub(super) fn pitch(semitones: i32) -> f32 {
    261.63 * (semitones as f32 / 12.0).exp2()
}
