-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "withdrawalReason" TEXT,
ADD COLUMN     "withdrawnAt" TIMESTAMPTZ(3),
ADD COLUMN     "withdrawnBy" TEXT;

-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "deletedAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Snapshot" ADD COLUMN     "sender" TEXT;

-- CreateTable
CREATE TABLE "FormerGate" (
    "checkId" UUID NOT NULL,
    "approvalId" UUID NOT NULL,

    CONSTRAINT "FormerGate_pkey" PRIMARY KEY ("checkId","approvalId")
);

-- CreateIndex
CREATE INDEX "FormerGate_approvalId_idx" ON "FormerGate"("approvalId");

-- AddForeignKey
ALTER TABLE "FormerGate" ADD CONSTRAINT "FormerGate_checkId_fkey" FOREIGN KEY ("checkId") REFERENCES "Check"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FormerGate" ADD CONSTRAINT "FormerGate_approvalId_fkey" FOREIGN KEY ("approvalId") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;
