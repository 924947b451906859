//! Where in a frame the plugin acts. A save is taken at the first of these points after its request.

use bevy_app::AppExit;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::keyboard::KeyCode;
use bevy_state::state::{StateTransition, StateTransitionSystems as Step};
use bevy_window::{AppLifecycle, WindowFocused};

use crate::SaveStatus;
use crate::mapping::{Game, Record};
use crate::requests::{Moment, Requests, teardown};
use crate::state::RunningGame;
use crate::transfer::restore_new_entities;

/// The tick just before Bevy applied the next states.
#[derive(Resource, Default)]
struct BeforeStates(Tick);

/// Adds the systems that run in state transitions. This must wait until all plugins are built, since
/// Bevy sets its schedule of transitions up only if that is new.
pub(super) fn watch_states<G: Game, R: Record>(world: &mut World) {
    world.init_resource::<BeforeStates>();
    if let Some(schedule) = world.resource_mut::<Schedules>().get_mut(StateTransition) {
        schedule.add_systems((
            before_states::<G, R>.before(Step::DependentTransitions),
            before_exits::<G, R>.after(Step::DependentTransitions).before(Step::ExitSchedules),
            after_exits::<G, R>.after(Step::ExitSchedules).before(Step::TransitionSchedules),
        ));
    }
}

fn before_states<G: Game, R: Record>(world: &mut World) {
    if world.resource::<SaveStatus>().is_playing {
        Requests::<G, R>::scope(world, |requests, world| requests.serve(world, Moment::Early));
    }
    world.resource_mut::<BeforeStates>().0 = world.change_tick();
}

/// Notices a transition. A state's type is the game's own, so it shows only as a changed resource.
fn before_exits<G: Game, R: Record>(world: &mut World) {
    let (then, now) = (world.resource::<BeforeStates>().0, world.change_tick());
    let ticks = |(id, _)| world.get_resource_change_ticks_by_id(id);
    let resources = || world.resource_entities().iter().filter_map(ticks);
    if world.resource::<SaveStatus>().is_playing && resources().any(|own| own.is_changed(then, now))
    {
        teardown::begin_transition::<G, R>(world);
    }
}

fn after_exits<G: Game, R: Record>(world: &mut World) {
    let game = world.get_resource::<RunningGame<G, R>>();
    if game.is_some_and(|game| game.teardown.was_safe.is_some()) {
        Requests::<G, R>::scope(world, |requests, world| {
            requests.serve(world, Moment::AfterOnExit)
        });
    }
}

pub(super) fn start<G: Game, R: Record>(world: &mut World) {
    teardown::end_transition::<G, R>(world);
    Requests::<G, R>::scope(world, |requests, world| {
        requests.collect(world, false);
        if requests.has(world, |_| true) {
            requests.serve(world, Moment::Early);
        }
        requests.change_game(world);
    });
    restore_new_entities::<G, R>(world);
}

pub(super) fn end<G: Game, R: Record>(
    world: &mut World,
    mut exits: Local<MessageCursor<AppExit>>,
    mut lifecycle: Local<MessageCursor<AppLifecycle>>,
    mut focus: Local<MessageCursor<WindowFocused>>,
) {
    restore_new_entities::<G, R>(world);
    let is_exiting = has(world, &mut exits, |_| true);
    // Bevy 0.20 documents `WillSuspend`, but sends only `Suspended`, in the last frame before it.
    let is_suspending = has(world, &mut lifecycle, |state| {
        matches!(state, AppLifecycle::WillSuspend | AppLifecycle::Suspended)
    });
    let keys = world.get_resource::<ButtonInput<KeyCode>>();
    let may_quit = keys
        .is_some_and(|keys| keys.any_just_pressed([KeyCode::SuperLeft, KeyCode::SuperRight]))
        | has(world, &mut focus, |window| !window.focused);
    Requests::<G, R>::scope(world, |requests, world| {
        if is_exiting {
            requests.exit(world);
        } else if is_suspending {
            requests.suspend(world);
        } else {
            requests.serve(world, Moment::EndOfFrame);
            requests.refresh_standby(world, may_quit);
        }
        requests.end_frame(world);
    });
}

/// Reads all new messages of a type, and tells whether one passes the test.
fn has<M: Message>(
    world: &World,
    cursor: &mut MessageCursor<M>,
    test: impl Fn(&M) -> bool,
) -> bool {
    let messages = world.get_resource::<Messages<M>>();
    messages.is_some_and(|messages| cursor.read(messages).filter(|each| test(each)).count() > 0)
}
