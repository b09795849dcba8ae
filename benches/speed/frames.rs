//! The real window, under Xvfb.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use flowraid::{
    level::{Layout, Squad, generate_base},
    rules::{Grade, Rules, Unit},
};

use crate::{Workload, desktop::Desktop};

/// Writes `a.ron`, a generated base, and `p.ron`, which sends its army in all round at once.
fn stage(desktop: &Desktop, side: i32, troops: u32) {
    let rules = Rules::built_in();
    let kinds = ["barbarian", "archer", "giant", "goblin"];
    let army = kinds.map(|name| Squad {
        unit: Unit::Troop(rules.troop(name).unwrap()),
        grade: Grade::ALL[1],
        count: troops / 4,
    });
    let layout = Layout { army: army.into(), ..generate_base(11, side, 3, Default::default(), &rules).unwrap().layout };
    let edge: Vec<_> = layout.size.edge().collect();
    let order = |nth: usize| {
        format!(
            "(time: 0, kind: {}, point: {}, count: {}),",
            kinds[nth % 4],
            edge[nth * edge.len() / 200],
            troops / 200
        )
    };
    desktop.write("a.ron", &layout.to_ron(&rules));
    desktop.write("p.ron", &format!("(orders: [{}])", (0..200).map(order).collect::<String>()));
}

/// The mean time of a frame and of the main thread's work in it, in milliseconds, over the next few seconds.
fn measure(desktop: &mut Desktop, meanwhile: impl FnOnce(&Desktop)) -> (f64, f64) {
    sleep(Duration::from_millis(1_200));
    let skipped = desktop.logged("frames").len() + 1;
    meanwhile(desktop);
    desktop.wait("frames", |it| it.logged("work_ms").len() >= skipped + 3);
    let [frame, work] =
        ["frame_ms", "work_ms"].map(|figure| desktop.logged(figure)[skipped..][..3].iter().sum::<f64>() / 3.0);
    (frame, work)
}

pub fn crowds(workload: &Workload) {
    let desktop = &mut Desktop::new();
    println!("| troops | tiles | frames a second | main-thread work, ms | yardsticks |\n|--:|--:|--:|--:|--:|");
    for (side, troops) in [(44, 200), (44, 10_000), (128, 10_000)] {
        stage(desktop, side, troops);
        desktop.start("play a.ron --plan p.ron", "% at");
        let (frame, work) = measure(desktop, |_| ());
        println!("| {troops} | {side} | {:.0} | {work:.1} | {:.1} |", 1e3 / frame, work / 1e3 / workload.yardstick);
    }
}

pub fn overlay(_: &Workload) {
    let desktop = &mut Desktop::new();
    println!(
        "| tiles | zoom | plain frame, ms | with numbers, heat map and arrows, ms | ratio |\n|--:|--:|--:|--:|--:|"
    );
    for side in [44, 256] {
        stage(desktop, side, 200);
        for steps in [0, 2, 4, 7, 12] {
            desktop.start("play a.ron --plan p.ron", "% at");
            desktop.xdotool(&format!("mousemove 640 360 {}", "key Page_Up sleep 0.2 ".repeat(steps)));
            let plain = measure(desktop, |_| ()).0;
            desktop.keys("f");
            desktop.xdotool("mousemove 1080 161 sleep 0.5 click 1 sleep 0.5 mousemove 480 300");
            let with_field = measure(desktop, |_| ()).0;
            let zoom = if steps == 12 { "closest".into() } else { format!("{:.1}", 1.4f64.powi(steps as i32)) };
            println!("| {side} | {zoom} | {plain:.1} | {with_field:.1} | {:.2} |", with_field / plain);
        }
    }
}

pub fn editor(_: &Workload) {
    let desktop = &mut Desktop::new();
    println!("| tiles | a frame of a wall stroke with the field on, ms | main-thread work, ms |\n|--:|--:|--:|");
    for side in [44, 256] {
        stage(desktop, side, 200);
        desktop.start("edit a.ron", "a.ron");
        desktop.keys("f b 5");
        let stroke: String =
            (0..500).map(|step| format!("mousemove {} {} sleep 0.01 ", 300 + step, 360 + step % 40)).collect();
        let (frame, work) =
            measure(desktop, |it| _ = it.xdotool(&format!("mousemove 300 360 mousedown 1 {stroke} mouseup 1")));
        println!("| {side} | {frame:.1} | {work:.1} |");
    }
}

/// What the start is measured against: Bevy's own window and camera, and nothing else.
pub fn empty_window() {
    let log = |frames: Res<bevy::diagnostic::FrameCount>| eprintln!("{}", if frames.0 == 2 { "ready" } else { "" });
    App::new()
        .add_plugins(DefaultPlugins)
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Last, log)
        .run();
}

/// The median seconds from starting a program until it logs that its first frame has been drawn.
fn until_ready(mut command: Command) -> f64 {
    let mut times = [(); 5].map(|()| {
        let start = Instant::now();
        let mut child = command.env("RUST_LOG", "flowraid=debug").stderr(Stdio::piped()).spawn().unwrap();
        assert!(BufReader::new(child.stderr.take().unwrap()).lines().any(|line| line.unwrap().ends_with("ready")));
        let seconds = start.elapsed().as_secs_f64();
        child.kill().and_then(|()| child.wait()).unwrap();
        seconds
    });
    times.sort_by(f64::total_cmp);
    times[2]
}

pub fn start_and_rest(_: &Workload) {
    let desktop = &mut Desktop::new();
    let game = desktop.command("play the-citadel");
    let mut empty = Command::new(std::env::current_exe().unwrap());
    empty.arg("empty-window").envs(game.get_envs().filter_map(|(key, value)| Some((key, value?))));
    println!(
        "To the first frame of a full base: {:.2} s; of an empty Bevy window: {:.2} s",
        until_ready(game),
        until_ready(empty)
    );
    desktop.start("", "Flowraid");
    let hundredths = |desktop: &Desktop| -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", desktop.pid())).unwrap();
        stat.split(' ').skip(13).take(2).map(|it| it.parse::<f64>().unwrap()).sum()
    };
    // Its raid plays on for a little after the last input.
    sleep(Duration::from_secs(4));
    let before = hundredths(desktop);
    sleep(Duration::from_secs(10));
    println!("The title screen at rest: {:.1}% of a core", (hundredths(desktop) - before) / 10.0);
}
