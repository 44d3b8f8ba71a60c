import type { desktop as english } from "../en/desktop";

export const desktop: typeof english = {
  desktop: {
    background: "后台运行",
    withTray: "关闭窗口后，工作和定时计划会在托盘中继续。",
    withoutTray: "此桌面没有托盘。关闭窗口时若还有工作，会先询问你是否继续运行。",
    login: { label: "登录时启动", help: "不打开窗口，定时计划无需你在场即可运行。" },
    awake: { label: "保持电脑唤醒", help: "仅在有工作进行时生效。合上盖子仍会睡眠。" },
    quitting: { label: "退出 Work Center", help: "由它运行的工作会在下次启动时继续。" },
    quit: "退出",
    alerts: { label: "提醒", help: "工作项完成、需要你处理，或定时计划自动暂停时发出。" },
    notifications: { label: "桌面通知", help: "你正在查看的内容不会再通知。" },
    command: { label: "提醒命令", help: "用于手机或聊天工具。每条提醒以 JSON 形式传入其标准输入。" },
    passEnv: { label: "传给它的变量", help: "即使看起来是机密也会传递。每行一个名称。" },
    test: { label: "试一试", help: "测试与真实提醒的发送方式相同。" },
    nowhere: "请先开启桌面通知，或填写命令。",
    send: "发送测试",
    sent: "测试已发送",
    notShown: (cause) => `桌面未能显示上一条通知。请检查通知服务是否在运行。（${cause}）`,
  },
};
