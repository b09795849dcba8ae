//! The system's sound device.

#[cfg(not(target_os = "linux"))]
pub use kira::backend::cpal::CpalBackend as Device;

#[cfg(target_os = "linux")]
pub use self::pulse::Device;

/// The usual back end needs ALSA's headers to build. PulseAudio's protocol, which PipeWire speaks too, needs none.
#[cfg(target_os = "linux")]
mod pulse {
    use bevy::tasks::block_on;
    use kira::backend::{Backend, Renderer};
    use pulseaudio::{AsPlaybackSource, Client, ClientError, PlaybackStream, protocol};

    const RATE: u32 = 48_000;
    const FRAME_BYTES: usize = 2 * size_of::<f32>();
    /// How far ahead of what is heard the mix may run. Left to itself the server asks for two seconds.
    const LATENCY_MS: u32 = 30;

    #[derive(Default)]
    pub struct Settings;

    pub struct Device {
        client: Client,
        stream: Option<PlaybackStream>,
    }

    impl Backend for Device {
        type Settings = Settings;
        type Error = ClientError;

        fn setup(_: Settings, _: usize) -> Result<(Self, u32), ClientError> {
            Ok((Self { client: Client::from_env(c"Flowraid")?, stream: None }, RATE))
        }

        fn start(&mut self, mut renderer: Renderer) -> Result<(), ClientError> {
            let mut samples = Vec::new();
            let fill = move |bytes: &mut [u8]| {
                samples.resize(bytes.len() / FRAME_BYTES * 2, 0.0);
                renderer.on_start_processing();
                renderer.process(&mut samples, 2);
                bytes
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(&samples)
                    .for_each(|(bytes, sample)| *bytes = sample.to_le_bytes());
                samples.len() * size_of::<f32>()
            };
            let target_length = RATE / 1_000 * LATENCY_MS * FRAME_BYTES as u32;
            let parameters = protocol::PlaybackStreamParams {
                sample_spec: protocol::SampleSpec {
                    format: protocol::SampleFormat::Float32Le,
                    channels: 2,
                    sample_rate: RATE,
                },
                channel_map: protocol::ChannelMap::stereo(),
                sink_name: Some(protocol::DEFAULT_SINK.to_owned()),
                buffer_attr: protocol::stream::BufferAttr { target_length, ..Default::default() },
                flags: protocol::stream::StreamFlags { adjust_latency: true, ..Default::default() },
                ..Default::default()
            };
            self.stream = Some(block_on(self.client.create_playback_stream(parameters, fill.as_playback_source()))?);
            Ok(())
        }
    }
}
