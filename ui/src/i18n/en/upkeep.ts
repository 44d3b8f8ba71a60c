export const upkeep = {
  upkeep: {
    doctor: {
      label: "Health",
      help: "Looks at the configuration, providers, keychain, Git, sandbox and store. It spends no tokens.",
    },
    check: "Check now",
    health: { well: "Well", limited: "Limited", broken: "Broken" },
    backup: {
      label: "Backup",
      help: "Copies all data and settings into a new folder inside the one that you choose, while work goes on.",
    },
    backUp: "Back up now",
    backedUp: "Saved. To bring it back, quit Work Center and run this on the Agent's machine:",
    retention: { label: "Old records", help: "Conversations, proof and results stay until you delete their item." },
    journals: { label: "Days to keep the steps of closed items" },
    logs: { label: "Days to keep logs" },
  },
};
