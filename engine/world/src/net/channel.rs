//! One end of a connection: messages into frames and back, with their pallets sent ahead.

use dh_content::Pallet;
use serde::Serialize;

use super::fleeting::Queue;
use super::transfer::{Next, Receiving, Sending, Step};
use super::{Message, Progress, Secret, Store, freight, limits};
use crate::{Request, Ticket, Update};

/// The version of the wire format. Raise it with any change to a message.
pub const PROTOCOL: u32 = 7;

/// What a greeting starts with, before the version. No version moves those two.
pub(super) const MAGIC: &[u8; 4] = b"DHRM";

/// One call to `transmit` stops once it has this much, so that what waits can still be thinned.
const BATCH_BYTES: usize = 32 << 10;

/// One of a connection's two ordered streams of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// The greeting, requests and updates.
    Messages,
    /// Pallets.
    Freight,
}

/// Why a connection ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parting {
    /// In words.
    pub reason: String,
    /// Whether joining again would do no good.
    pub is_final: bool,
}

impl Parting {
    pub(super) fn for_good(reason: impl ToString) -> Self {
        Self {
            reason: reason.to_string(),
            is_final: true,
        }
    }

    pub(super) fn for_now(reason: impl ToString) -> Self {
        Self {
            is_final: false,
            ..Self::for_good(reason)
        }
    }
}

/// One end of a connection, which sends `Out`. A frame is four bytes of length and then postcard.
pub struct Channel<Out> {
    store: Store,
    queue: Queue<Out>,
    /// The message whose pallets are on their way. All but the fleeting ones wait behind it.
    laden: Option<(Out, Vec<u8>, Sending)>,
    receiving: Option<Receiving>,
    /// The pallets of the message that is coming.
    arrived: Option<Vec<Pallet>>,
    declined: Vec<Out>,
    /// Frames to send, by lane.
    outgoing: [Vec<u8>; 2],
    /// Bytes that have come, by lane, and how many of them have been read.
    incoming: [(Vec<u8>, usize); 2],
    pub(super) longest: usize,
    pub(super) takes_freight: bool,
    /// How many frames and bytes have been read, less the chunks of pallets.
    pub(super) heard: (usize, usize),
}

impl Channel<(Ticket, Request)> {
    /// A session's end, which opens with a greeting. `session` stays the same when it joins again.
    pub fn calling(secret: &Secret, session: &Secret, store: Store) -> Self {
        let mut channel = Self::new(store);
        let greeting = (MAGIC, PROTOCOL.to_le_bytes(), secret, session);
        frame(
            &mut channel.outgoing[Lane::Messages as usize],
            &greeting,
            &[],
        );
        channel
    }

    /// The next update that has come whole.
    pub fn next_update(&mut self) -> Result<Option<Update>, String> {
        self.next_message()
    }
}

impl<Out: Message> Channel<Out> {
    pub(super) fn new(store: Store) -> Self {
        Self {
            store,
            queue: Queue::default(),
            laden: None,
            receiving: None,
            arrived: None,
            declined: Vec::new(),
            outgoing: Default::default(),
            incoming: Default::default(),
            longest: limits::MESSAGE_BYTES,
            takes_freight: true,
            heard: (0, 0),
        }
    }

    /// Queues a message.
    pub fn send(&mut self, message: Out) {
        self.queue.push(message);
    }

    /// How many messages have yet to go.
    pub fn backlog(&self) -> usize {
        self.queue.len() + usize::from(self.laden.is_some())
    }

    /// The messages that were not sent, because the other end would not take their pallets.
    pub(crate) fn take_declined(&mut self) -> Vec<Out> {
        std::mem::take(&mut self.declined)
    }

    /// How far the pallets have come that are being received.
    pub fn progress(&self) -> Option<Progress> {
        Some(self.receiving.as_ref()?.progress)
    }

    /// Whether [`Self::transmit`] may have something for a lane.
    pub(crate) fn has_more(&self, lane: Lane) -> bool {
        !self.outgoing[lane as usize].is_empty()
            || match lane {
                Lane::Messages => self.queue.len() > 0,
                Lane::Freight => self.laden.as_ref().is_some_and(|it| it.2.has_chunks()),
            }
    }

    /// The next bytes for a lane, which may be none. Call it only when the lane has room.
    pub fn transmit(&mut self, lane: Lane) -> Result<Vec<u8>, String> {
        let [messages, steps] = &mut self.outgoing;
        while lane == Lane::Messages && messages.len() < BATCH_BYTES {
            if self.laden.is_some() {
                let Some(message) = self.queue.overtake() else {
                    break;
                };
                frame(messages, &false, &freight::encode(message).0);
            } else if let Some(message) = self.queue.pop() {
                let (bytes, pallets) = freight::encode(&message);
                if bytes.len() >= limits::MESSAGE_BYTES {
                    return Err(too_large(bytes.len(), limits::MESSAGE_BYTES));
                } else if pallets.is_empty() {
                    frame(messages, &false, &bytes);
                } else {
                    let (sending, offer) = Sending::offer(&pallets, &self.store);
                    frame(steps, &offer, &[]);
                    self.laden = Some((message, bytes, sending));
                }
            } else {
                break;
            }
        }
        if let (Lane::Freight, Some((_, _, sending))) = (lane, &mut self.laden) {
            while sending.has_chunks() && steps.len() < BATCH_BYTES {
                sending.chunk(|chunk| frame(steps, chunk, &[]))?;
            }
        }
        Ok(std::mem::take(&mut self.outgoing[lane as usize]))
    }

    /// Takes in a lane's next bytes, however they are cut. Then read until there is no message.
    pub fn receive(&mut self, lane: Lane, bytes: &[u8]) {
        let (buffer, read) = &mut self.incoming[lane as usize];
        buffer.drain(..std::mem::take(read));
        if buffer.is_empty() {
            buffer.shrink_to(4 * BATCH_BYTES);
        }
        buffer.extend_from_slice(bytes);
    }

    pub(super) fn unread(&self, lane: Lane) -> usize {
        let (buffer, read) = &self.incoming[lane as usize];
        buffer.len() - read
    }

    pub(super) fn next_message<In: Message>(&mut self) -> Result<Option<In>, String> {
        // An offer may overtake the message of the one before it, and then waits for that.
        while self.arrived.is_none()
            && let Some(frame) = self.next_frame(Lane::Freight)?
        {
            self.step(&frame)?;
        }
        let Some(frame) = self.next_frame(Lane::Messages)? else {
            return Ok(None);
        };
        self.heard = (self.heard.0 + 1, self.heard.1 + frame.len());
        match frame.split_first() {
            Some((0, bytes)) => freight::decode(bytes, Vec::new()).map(Some),
            Some((1, bytes)) => {
                let pallets = self
                    .arrived
                    .take()
                    .ok_or("a message came without its pallets")?;
                freight::decode(bytes, pallets).map(Some)
            }
            _ => Err("a message is malformed".to_owned()),
        }
    }

    /// A length past the limit is refused before any of the frame has come.
    pub(super) fn next_frame(&mut self, lane: Lane) -> Result<Option<Vec<u8>>, String> {
        let (buffer, read) = &mut self.incoming[lane as usize];
        let Some((length, rest)) = buffer[*read..].split_first_chunk() else {
            return Ok(None);
        };
        let length = u32::from_le_bytes(*length) as usize;
        // A guest, too, lists all the pieces that it lacks.
        let longest = match (lane, &self.laden) {
            (Lane::Freight, Some(_)) => self.longest.max(limits::WANTS_BYTES),
            _ => self.longest,
        };
        if length > longest {
            return Err(too_large(length, longest));
        }
        let frame = rest.get(..length).map(<[u8]>::to_vec);
        *read += frame.as_ref().map_or(0, |_| 4 + length);
        Ok(frame)
    }

    fn step(&mut self, bytes: &[u8]) -> Result<(), String> {
        let [messages, steps] = &mut self.outgoing;
        let step = postcard::from_bytes(bytes).map_err(|_| "a transfer is malformed")?;
        self.heard.0 += usize::from(!matches!(step, Step::Chunk(_)));
        let next = match (step, &mut self.laden, &mut self.receiving) {
            (Step::Offer(_), _, None) if !self.takes_freight => {
                if steps.len() > limits::GUEST_MESSAGE_BYTES {
                    return Err("it stopped reading".to_owned());
                }
                frame(steps, &Step::Declined, &[]);
                Next::Wait
            }
            (Step::Offer(tables), _, receiving @ None) => {
                (receiving.get_or_insert_default()).offered(tables, &self.store)?
            }
            (Step::Chunk(bytes), _, Some(receiving)) => receiving.chunk(bytes, &self.store)?,
            (Step::Want(hashes), Some((_, _, sending)), _) => return sending.want(&hashes),
            (Step::Ready, Some((_, bytes, _)), _) => {
                frame(messages, &true, bytes);
                self.laden = None;
                Next::Wait
            }
            (Step::Declined, laden @ Some(_), _) => {
                self.declined.extend(laden.take().map(|it| it.0));
                Next::Wait
            }
            _ => return Err("a step of a transfer came out of turn".to_owned()),
        };
        match next {
            Next::Wait => {}
            Next::Ask(hashes) => frame(steps, &Step::Want(hashes), &[]),
            Next::Done(pallets) => {
                (self.arrived, self.receiving) = (Some(pallets), None);
                frame(steps, &Step::Ready, &[]);
            }
        }
        Ok(())
    }
}

fn frame(out: &mut Vec<u8>, head: &impl Serialize, rest: &[u8]) {
    let head = postcard::to_stdvec(head).expect("frames hold only what postcard writes");
    out.extend(((head.len() + rest.len()) as u32).to_le_bytes());
    out.extend_from_slice(&head);
    out.extend_from_slice(rest);
}

fn too_large(length: usize, limit: usize) -> String {
    format!("a message of {length} bytes is past the limit of {limit}")
}
