//! Where in a frame the plugin acts. A save is taken at the first of these points after its request.

use bevy_app::AppExit;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::keyboard::KeyCode;
use bevy_state::state::{StateTransition, StateTransitionSystems as Step};
use bevy_window::{AppLifecycle, WindowFocused};

use crate::adopt::settle;
use crate::plan::{Game, Record};
use crate::requests::{Moment, Requests};
use crate::schedules::Frame;
use crate::{SaveStatus, teardown};

/// Whether the game's conditions hold.
#[derive(Resource, Default)]
pub(crate) struct IsSafe(pub(crate) bool);

/// When the states were about to be looked at.
#[derive(Resource, Default)]
struct BeforeStates(Tick);

/// Call it once all plugins are built: Bevy sets its schedule of transitions up only if it is new.
pub(crate) fn watch_states<G: Game, R: Record>(world: &mut World) {
    world.init_resource::<BeforeStates>();
    if let Some(schedule) = world.resource_mut::<Schedules>().get_mut(StateTransition) {
        schedule.add_systems((
            before_states::<G, R>.before(Step::DependentTransitions),
            before_exits::<G, R>.after(Step::DependentTransitions).before(Step::ExitSchedules),
            after_exits::<G, R>.after(Step::ExitSchedules).before(Step::TransitionSchedules),
        ));
    }
}

fn with_requests<G: Game>(world: &mut World, act: impl FnOnce(&mut World, &mut Requests<G>)) {
    // The game may run its transitions inside a load, while the requests are being served.
    world.try_resource_scope(|world, requests: Mut<Requests<G>>| {
        let requests = requests.into_inner();
        requests.read(world);
        act(world, requests);
    });
}

fn is_safe(world: &mut World) -> bool {
    world.run_schedule(Frame::Safe);
    std::mem::take(&mut world.resource_mut::<IsSafe>().0)
}

fn before_states<G: Game, R: Record>(world: &mut World) {
    if world.resource::<SaveStatus>().is_playing {
        with_requests::<G>(world, |world, requests| {
            let is_safe = is_safe(world);
            requests.serve::<R>(world, Moment::Early, is_safe);
        });
    }
    world.resource_mut::<BeforeStates>().0 = world.change_tick();
}

/// A state's type is the game's own, so a transition shows only as a change to some resource.
fn before_exits<G: Game, R: Record>(world: &mut World) {
    let (then, now) = (world.resource::<BeforeStates>().0, world.change_tick());
    let ticks = |(id, _)| world.get_resource_change_ticks_by_id(id);
    let mut resources = world.resource_entities().iter().filter_map(ticks);
    let has_changed =
        world.resource::<SaveStatus>().is_playing && resources.any(|own| own.is_changed(then, now));
    drop(resources);
    if has_changed && world.contains_resource::<Requests<G>>() {
        settle::<G, R>(world);
        teardown::begin_transition::<G, R>(world);
        world.resource_mut::<Requests<G>>().note_transition();
    }
}

fn after_exits<G: Game, R: Record>(world: &mut World) {
    if world.get_resource::<Requests<G>>().is_some_and(Requests::has_transition) {
        with_requests::<G>(world, |world, requests| {
            requests.serve::<R>(world, Moment::AfterExits, false);
        });
    }
}

pub(crate) fn start<G: Game, R: Record>(world: &mut World) {
    teardown::end_transition::<G, R>(world);
    with_requests::<G>(world, |world, requests| {
        requests.collect::<R>(world, false);
        if requests.has_unserved() {
            let is_safe = is_safe(world);
            requests.serve::<R>(world, Moment::Early, is_safe);
        }
        requests.change_game::<R>(world);
    });
    settle::<G, R>(world);
}

/// What has been read of Bevy's own messages.
#[derive(Default)]
pub(crate) struct Cursors {
    exits: MessageCursor<AppExit>,
    lifecycle: MessageCursor<AppLifecycle>,
    focus: MessageCursor<WindowFocused>,
}

pub(crate) fn end<G: Game, R: Record>(world: &mut World, mut cursors: Local<Cursors>) {
    settle::<G, R>(world);
    let is_safe = is_safe(world);
    let is_exiting = has(world, &mut cursors.exits, |_| true);
    // Bevy 0.20 documents `WillSuspend`, but sends only `Suspended`, in the last frame before it.
    let is_suspending = has(world, &mut cursors.lifecycle, |state| {
        matches!(state, AppLifecycle::WillSuspend | AppLifecycle::Suspended)
    });
    let keys = world.get_resource::<ButtonInput<KeyCode>>();
    let may_quit = keys
        .is_some_and(|keys| keys.any_just_pressed([KeyCode::SuperLeft, KeyCode::SuperRight]))
        | has(world, &mut cursors.focus, |window| !window.focused);
    with_requests::<G>(world, |world, requests| {
        if is_exiting {
            requests.exit::<R>(world, is_safe);
        } else if is_suspending {
            requests.suspend::<R>(world, is_safe);
        } else {
            requests.serve::<R>(world, Moment::End, is_safe);
            requests.refresh_standby::<R>(world, may_quit);
        }
        requests.end_frame::<R>(world);
    });
}

fn has<M: Message>(
    world: &World,
    cursor: &mut MessageCursor<M>,
    test: impl Fn(&M) -> bool,
) -> bool {
    let messages = world.get_resource::<Messages<M>>();
    messages.is_some_and(|messages| cursor.read(messages).filter(|each| test(each)).count() > 0)
}
