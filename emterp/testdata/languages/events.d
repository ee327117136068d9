// An event loop that blocks until each event is due. The result is printed only after it returns.
extern (C) int printf(const(char)* format, ...);
extern (C) int usleep(uint microseconds);

struct Event {
    uint delay;
    void delegate() handler;
}

void runLoop(Event[] events) {
    foreach (event; events) {
        usleep(event.delay);
        event.handler();
    }
}

extern (C) int main() {
    int total = 1;
    void add() { printf("add\n"); total += 5; }
    void scale() { printf("scale\n"); total *= 7; }
    Event[2] events = [Event(1000, &add), Event(2000, &scale)];
    scope (exit) printf("result %d\n", total);
    runLoop(events[]);
    return 0;
}
