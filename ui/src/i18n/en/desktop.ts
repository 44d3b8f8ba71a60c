export const desktop = {
  desktop: {
    background: "In the background",
    withTray: "When you close the window, work and schedules go on from the tray.",
    withoutTray: "This desktop shows no tray. If you close the window with work to do, you are asked whether to go on.",
    login: { label: "Start at login", help: "With no window, so that schedules run without you." },
    awake: {
      label: "Keep the computer awake",
      help: "Only while work is under way. Closing the lid still suspends it.",
    },
    quitting: { label: "Quit Work Center", help: "Work that it runs goes on at the next start." },
    quit: "Quit",
    alerts: { label: "Alerts", help: "When an item is done or needs you, or a schedule pauses itself." },
    notifications: { label: "Desktop notifications", help: "None is shown for what you are looking at." },
    command: { label: "Alert command", help: "For a phone or a chat. It gets each alert as JSON on standard input." },
    passEnv: { label: "Variables for it", help: "Passed on even if they look secret. One name on each line." },
    test: { label: "Try it", help: "A test takes the same ways as a real alert." },
    nowhere: "Switch notifications on, or give a command.",
    send: "Send a test",
    sent: "The test was sent",
    notShown: (cause: string) =>
      `The desktop did not show the last notification. Check that a notification service is running. (${cause})`,
  },
};
