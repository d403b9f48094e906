// The enums of racekit.h, which describes each value. Later releases may add values.
namespace Racekit
{
    public enum Status
    {
        Ok = 0,
        BadHandle = 1,
        Invalid = 2,
        TooSmall = 3,
        Offline = 4,
        Closed = 5,
        OutOfTurn = 6,
        Refused = 7,
        Panic = 8,
    }

    public enum TaskKind
    {
        Idle = 0,
        Dial = 1,
        Write = 2,
        WriteDatagram = 3,
        HangUp = 4,
        Fetch = 5,
    }

    public enum Press
    {
        ThrottleDown = 0,
        ThrottleUp = 1,
        Shift = 2,
        Nitrous = 3,
    }

    public enum Link
    {
        Connecting = 0,
        Good = 1,
        Slow = 2,
        Closed = 3,
    }

    public enum Phase
    {
        Countdown = 0,
        Formation = 1,
        Racing = 2,
        Over = 3,
    }

    public enum CarControl // Godot has a Control
    {
        Computer = 0,
        Manual = 1,
        Parked = 2,
        Remote = 3,
    }

    public enum Surface
    {
        Tarmac = 0,
        Kerb = 1,
        Grass = 2,
        Dirt = 3,
        Sand = 4,
        Snow = 5,
    }

    public enum EventKind
    {
        Green = 0,
        LapDone = 1,
        Finished = 2,
        OrderChanged = 3,
        Contact = 4,
        Respawned = 5,
        WrongWay = 6,
        RightWay = 7,
        Ended = 8,
        Shoved = 9,
        Ruled = 10,
        Split = 11,
        Started = 12,
        Cut = 13,
        Violated = 14,
        MissedGate = 15,
        Pushed = 16,
    }

    public enum PropKind
    {
        Zone = -1,
        Gate = -2,
        Clock = -3,
        Fuel = -4,
        Tyres = -5,
        Flag = -6,
        Pit = -7,
    }

    public enum TextKind
    {
        Error = 0,
        LinkError = 1,
        Refusal = 2,
        Token = 3,
        State = 4,
        Custom = 5,
        Notice = 6,
        CarName = 7,
        CarKind = 8,
        CarClass = 9,
        EventName = 10,
        EventData = 11,
        PropName = 12,
    }
}
