//! Plays the words after the folder of saves:
//!
//! ```text
//! cargo run -p hollow -- /tmp/saves new tame open fight fight walk drop travel rest quit
//! cargo run -p hollow -- /tmp/saves continue look travel look
//! ```

use bevy_app::{AppExit, Last, ScheduleRunnerPlugin};
use bevy_ecs::prelude::*;
use hollow::Script;

fn main() -> Result<AppExit, Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let dir = args.next().ok_or_else(|| format!("usage: hollow DIR {}", hollow::WORDS))?;
    let mut app = hollow::app(savewright::Store::open(dir)?);
    app.world_mut().resource_mut::<Script>().words.extend(args);
    app.add_plugins(ScheduleRunnerPlugin::run_loop(std::time::Duration::from_millis(1)));
    Ok(app.add_systems(Last, print_and_exit).run())
}

/// The plugin finishes a save that is still being written.
fn print_and_exit(mut script: ResMut<Script>, mut exit: MessageWriter<AppExit>) {
    script.lines.drain(..).for_each(|line| println!("{line}"));
    script.complaints.drain(..).for_each(|line| eprintln!("{line}"));
    if script.is_over {
        exit.write(AppExit::Success);
    }
}
